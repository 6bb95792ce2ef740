R"(
kernel void negate(global float *v) { v[get_global_id(0)] *= -1.0f; }
)"
