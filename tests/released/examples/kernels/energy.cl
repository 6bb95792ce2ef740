// The sum of `own` over the work-group, whose size is a power of two. Only work-item 0 may use it.
ulong group_sum(ulong own, local ulong *scratch) {
    size_t id = get_local_id(0);
    scratch[id] = own;
    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step) scratch[id] += scratch[id + step];
    }
    return scratch[id];
}

// Adds the squares of the samples to `sums`, which has one element for each work-group.
kernel void add_squares(global const short *samples, uint count, global ulong *sums,
                        local ulong *scratch) {
    ulong own = 0;
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
        own += samples[i] * samples[i];
    }
    ulong sum = group_sum(own, scratch);
    if (get_local_id(0) == 0) sums[get_group_id(0)] += sum;
}
