AS_TEXT(
kernel void bump(global int *v) { v[get_global_id(0)] += 1; }
)
