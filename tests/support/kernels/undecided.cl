#ifdef __ENDIAN_LITTLE__
typedef int word;
#else
typedef short word;
#endif

kernel void store(global word *out, word value) { *out = value; }

#define FILL(T) kernel void fill_##T(global T *out, T value) { out[get_global_id(0)] = value; }
FILL(float)

#ifdef cl_khr_fp64
kernel void widen(global double *out) { *out = 1; }
#endif
