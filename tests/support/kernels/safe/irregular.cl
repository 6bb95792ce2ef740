// Kernels whose indices come from data, with no guards on them. `kernel-times` measures what their checks cost.

// A sparse matrix times a vector, with a work-item for each row.
kernel void sparse_by_row(global const int *starts, global const int *columns, global const float *values,
                          global const float *x, global float *y) {
    int row = get_global_id(0);
    float sum = 0;
    for (int j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
    y[row] = sum;
}

// The same product, with eight work-items for each row.
kernel void sparse_by_eight(global const int *starts, global const int *columns, global const float *values,
                            global const float *x, global float *y, local float *sums) {
    int row = get_global_id(0) / 8, id = get_local_id(0), lane = id % 8, end = starts[row + 1];
    float sum = 0;
    for (int j = starts[row] + lane; j < end; j += 8) sum += values[j] * x[columns[j]];
    sums[id] = sum;
    for (int step = 4; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step) sums[id] += sums[id + step];
    }
    if (lane == 0) y[row] = sums[id];
}

kernel void gather(global const int *at, global const float *x, global float *y) {
    size_t i = get_global_id(0);
    y[i] = x[at[i]];
}

kernel void histogram(global const float *samples, global uint *bins, float bins_per_unit) {
    atomic_inc(&bins[(int)(samples[get_global_id(0)] * bins_per_unit)]);
}

// Marks the neighbours of the nodes at `level` that are not yet known to be as near.
kernel void breadth_first_step(global const int *starts, global const int *edges, global const int *levels,
                               global uchar *reached, int level) {
    int node = get_global_id(0);
    if (levels[node] != level) return;
    for (int j = starts[node]; j < starts[node + 1]; j++) {
        int next = edges[j];
        if (levels[next] > level) reached[next] = 1;
    }
}

typedef struct { int feature; float threshold; int left, right; } decision;

// Takes each sample through `depth` decisions.
kernel void tree_walk(global const decision *nodes, global const float *samples, global int *leaves, int features,
                      int depth) {
    int i = get_global_id(0), at = 0;
    for (int level = 0; level < depth; level++) {
        decision node = nodes[at];
        at = samples[i * features + node.feature] < node.threshold ? node.left : node.right;
    }
    leaves[i] = at;
}

float corner(global const int *shuffled, global const float *heights, int x, int y) {
    return heights[shuffled[shuffled[x & 255] + (y & 255)]];
}

// Four octaves of value noise. `shuffled` has 512 entries below 256.
kernel void table_noise(global const int *shuffled, global const float *heights, global float *picture, float step) {
    float2 at = (float2)(get_global_id(0), get_global_id(1)) * step;
    float sum = 0, weight = 1;
    for (int octave = 0; octave < 4; octave++, at *= 2, weight /= 2) {
        float2 cell = floor(at), part = at - cell;
        int x = cell.x, y = cell.y;
        float top = mix(corner(shuffled, heights, x, y), corner(shuffled, heights, x + 1, y), part.x);
        float bottom = mix(corner(shuffled, heights, x, y + 1), corner(shuffled, heights, x + 1, y + 1), part.x);
        sum += weight * mix(top, bottom, part.y);
    }
    picture[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
