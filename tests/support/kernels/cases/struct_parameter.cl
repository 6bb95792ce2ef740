typedef struct { long extent[2]; long start; } view;
kernel void shift(global float *v, view shape) { v[shape.start + get_global_id(0)] = 0; }
