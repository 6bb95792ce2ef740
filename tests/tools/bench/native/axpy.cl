// Four arguments, and next to no work: what is measured is the way there.
kernel void axpy(float a, global const float *x, global const float *y, global float *out) {
    size_t i = get_global_id(0);
    out[i] = a * x[i] + y[i];
}

// The tiled product of two square matrices, for a safe launch whose check is long.
kernel void product(global const float *a, global const float *b, global float *c, int n) {
    local float left[4][4], right[4][4];
    int i = get_local_id(0), j = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += 4) {
        left[j][i] = row < n && t + i < n ? a[row * n + t + i] : 0;
        right[j][i] = t + j < n && column < n ? b[(t + j) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int e = 0; e < 4; e++) sum += left[j][e] * right[e][i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n) c[row * n + column] = sum;
}
