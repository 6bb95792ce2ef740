#define PLANE(p) global float *p, int p##_pitch
kernel void blend(PLANE(a), PLANE(b)) { a[a_pitch] += b[b_pitch]; }
