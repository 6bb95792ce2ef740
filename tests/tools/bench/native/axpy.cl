// Four arguments, and next to no work: what is measured is the way there.
kernel void axpy(float a, global const float *x, global const float *y, global float *out) {
    size_t i = get_global_id(0);
    out[i] = a * x[i] + y[i];
}
