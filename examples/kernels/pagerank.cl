// The links into a page come from the pages `sources[starts[page]]` to `sources[starts[page + 1] - 1]`.
// Nothing here guards an index. A safe launch checks those that come from memory.

// Counts the links out of each page. There is a work-item for each link.
kernel void count_links(global const uint *sources, global uint *degrees) {
    atomic_inc(&degrees[sources[get_global_id(0)]]);
}

// Each page shares its rank among the pages that it links to. There is a work-item for each page.
kernel void spread(global const uint *starts, global const uint *sources, global const uint *degrees,
                   global const float *ranks, global float *next, float damping) {
    size_t page = get_global_id(0);
    float sum = 0;
    for (uint link = starts[page]; link < starts[page + 1]; link++)
        sum += ranks[sources[link]] / degrees[sources[link]];
    next[page] = (1 - damping) / get_global_size(0) + damping * sum;
}
