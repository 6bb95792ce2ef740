#define IN(k) global const int *in##k,
kernel void gather(INPUTS global int *out) { out[get_global_id(0)] = in0[0]; }
