#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double wide;
#else
typedef float wide;
#endif

int labs(int n) { return n; }

kernel void memset(global float *x) { *x = (wide)*x * labs(3); }
