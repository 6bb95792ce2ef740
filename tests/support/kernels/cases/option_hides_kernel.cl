kernel void base(global int *v) { v[0] = 1; }
#ifdef WITH_EXTRA
kernel void extra(global int *v) { v[0] = 2; }
#endif
