// Level 1 BLAS.

/// Adds `a` times `x` to `y`: y[i] += a * x[i].
kernel void saxpy(float a, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}

/* Sums each work-group's part of `x`.
 *
 *     scratch holds one element per work-item
 */
kernel void sum(global const float *x, local float *scratch, global float *sums)
{
    scratch[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        float total = 0;
        for (size_t i = 0; i < get_local_size(0); i++)
            total += scratch[i];
        sums[get_group_id(0)] = total;
    }
}
