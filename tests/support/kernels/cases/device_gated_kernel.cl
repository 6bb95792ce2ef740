#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void halve(global double *v) { v[get_global_id(0)] *= 0.5; }
#endif
kernel void halve32(global float *v) { v[get_global_id(0)] *= 0.5f; }
