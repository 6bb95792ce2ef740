kernel void scale(global ELEM *v, ELEM by) { v[get_global_id(0)] *= by; }
