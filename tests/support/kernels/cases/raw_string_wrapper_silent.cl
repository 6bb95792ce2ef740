R"(
float doubled(float x) { return x + x; }
kernel void twice(global float *v) { v[get_global_id(0)] = doubled(v[get_global_id(0)]); }
)"
