/* CUDA's modified Bessel functions of the first kind, from their power series. All its terms are positive, so
 * it is accurate for every argument; near overflow it takes some 500 of them. */
#include "device/math/extras.h"

#define OVERFLOW_BOUND 720
/* The sum is kept smaller by this factor, so that only the last product can overflow. */
#define HEADROOM 0x1p64

/* The sum over k of (x / 2)^(2k) / (k! (k + order)!), divided by HEADROOM. The order is 0 or 1. */
static double series(double x, int order)
{
    if (!(magnitude(x) < OVERFLOW_BOUND))
        return magnitude(x) * REAL_INFINITY;
    struct pair square = exact_product(x / 2, x / 2);
    struct pair term = {1 / HEADROOM, 0}, sum = term;
    for (int k = 1; term.high > sum.high * 0x1p-60; k++) {
        term = pair_product(term, pair_quotient(square, k * (k + order)));
        sum = pair_sum(sum, term);
    }
    return sum.high + sum.low;
}

double __nv_cyl_bessel_i0(double x)
{
    return series(x, 0) * HEADROOM;
}

double __nv_cyl_bessel_i1(double x)
{
    return series(x, 1) * (x * (HEADROOM / 2));
}

FLOAT_VERSION(cyl_bessel_i0)
FLOAT_VERSION(cyl_bessel_i1)
