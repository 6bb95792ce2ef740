kernel void proved(global const float *x, global float *y, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] += x[i];
}

kernel void gather(global const int *at, global const float *x, global float *y) {
    size_t i = get_global_id(0);
    y[i] = x[at[i]];
}

kernel void rows(global const int *start, global const float *values, global float *sums) {
    size_t i = get_global_id(0);
    float sum = 0;
    for (int j = start[i]; j < start[i + 1]; j++) sum += values[j];
    sums[i] = sum;
}
