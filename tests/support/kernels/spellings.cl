#ifdef BROKEN
#include "include/broken.h"
#endif
#include "include/common.h"
#include "include/common.h"

#ifndef OFFSET
#define OFFSET 0
#endif

typedef enum { ADD, SUBTRACT = 5 } operation;

__kernel __attribute__((vec_type_hint(int)))
void scalars(__global long *restrict const out, signed char a, unsigned char b, short int c,
             short unsigned d, signed e, unsigned f, long int g, unsigned long h, const float i,
             uchar4 j, float3 k, operation l)
{
    long all[] = { a, b, c, d, e, f, g, h, i, j.w, k.z, l };
    for (int n = 0; n < 12; n++)
        out[n] = all[n];
}

void kernel shift(number INPUT *in, \
                  global number out[], constant uchar (*table)[2])
{
#ifdef cl_khr_fp64
    if (in) {
#else
    if (out) {
#endif
        out[0] = in[0] + table[1][1] + OFFSET;
    }
#ifdef BROKEN_BODY
    missing_in_body = 1;
#endif
}

kernel void first_byte(global const void *anything, local void *scratch, global uchar *out)
{
    *out = *(global const uchar *)anything;
}
