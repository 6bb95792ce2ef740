#ifdef CLANG_MAJOR
kernel void tuned(global int *v) { v[0] = 2; }
#endif
kernel void plain(global int *v) { v[0] = 1; }
