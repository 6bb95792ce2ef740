kernel void ENTRY(global int *v) { v[get_global_id(0)] = 3; }
