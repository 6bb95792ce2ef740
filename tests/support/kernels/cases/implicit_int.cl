kernel void pad(global int *v, const margin) { v[get_global_id(0)] = margin; }
