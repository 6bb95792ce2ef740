#ifdef __clang__
#include "absent.h"
#endif
kernel void plain(global int *v) { v[0] = 1; }
