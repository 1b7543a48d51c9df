// The names of CUDA's functions are the program's to take, and CUDA's where it has not. This is C and C++.
#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"

typedef int rsqrt;
enum { umin = 3 };
static double erfinv = 2;

double norm(int count, const double *values)
{
    return count + values[0];
}

static double max(double a, double b)
{
    return a > b ? a : b;
}

static long clock64(void)
{
    return 64;
}

static int __popc(unsigned bits)
{
    return (int)bits + 1;
}

#ifndef __cplusplus // which asks glibc for all that it has
double exp10(double x)
{
    return x + 10;
}

void sincos(double x, double *sine, double *cosine)
{
    *sine = *cosine = x;
}

double roundeven(double x)
{
    return x + 0.25;
}
#endif

static double offered(double x)
{
#if !defined __NVPTX__
    return x;
#elif defined __cplusplus
    return ::rsqrtf(x) + ::norm3d(x, 0, 3) + llmin(2, 7) + ::__clz(1) + __expf(0);
#else
    return rsqrtf(x) + norm3d(x, 0, 3) + llmin(2, 7) + __clz(1) + __expf(0);
#endif
}

int main(void)
{
    double got[8] = {0}, four = 4;
#pragma omp target map(got)
    {
        const rsqrt min = umin;
        got[0] = norm(2, &four);
        got[1] = max(2.5, four / 8);
        got[2] = min + erfinv + (double)clock64() + __popc(7);
        got[3] = offered(four);
        got[4] = (double)(lround(four * 1e300) == __LONG_MAX__) + modf(four + 0.5, &got[5]);
#ifndef __cplusplus
        sincos(exp10(four) + roundeven(four), &got[6], &got[7]);
#endif
    }
    expect_equal(got[0], 6);
    expect_equal(got[1], 2.5);
    expect_equal(got[2], 77);
    expect_equal(got[3], 39.5);
    expect_equal(got[4], 1.5);
    expect_equal(got[5], 4);
#ifndef __cplusplus
    expect_equal(got[6], 18.25);
#endif
    return expect_status();
}
