#ifdef cl_qcom_reqd_sub_group_size
#define TABLE read_only image1d_buffer_t
#else
#define TABLE global const uint *
#endif
kernel void fetch(TABLE table, global uint *out) { out[get_global_id(0)] = 0; }
