kernel void stamp(global int *v) { v[get_global_id(0)] = STEP; }
