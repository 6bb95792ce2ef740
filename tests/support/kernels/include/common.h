#pragma once

#ifdef WIDE
typedef long number;
#else
typedef int number;
#endif

#define INPUT __global const
