kernel void agreed(global int *x) {
    local int tile[64];
    tile[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = tile[63 - get_local_id(0)];
}

kernel void voted(global int *x) {
    if (x[get_global_id(0)] == 0) return;
    barrier(CLK_GLOBAL_MEM_FENCE);
}
