kernel void zero_row(global uchar *bytes, int pitch) { ((global float *)(bytes + pitch))[get_global_id(0)] = 0; }
