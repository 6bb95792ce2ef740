kernel void upload(global int *v) { v[0] = 1; }
#ifdef CL_DOWNLOADS
kernel void download(global int *v) { v[0] = 2; }
#endif
