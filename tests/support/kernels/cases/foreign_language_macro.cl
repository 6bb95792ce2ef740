#if defined(__METAL__)
#define SHARED device
#else
#define SHARED global
#endif
kernel void tick(SHARED uint *n) { n[get_global_id(0)] += 1; }
