kernel void add(global float *v
#ifdef WITH_BIAS
                , float bias
#endif
) { v[get_global_id(0)] += 1.0f; }
