/* In long double, the functions that the host's libm lacks. */
#ifndef HEDDLE_TESTS_MATH_TRUE_VALUES_H
#define HEDDLE_TESTS_MATH_TRUE_VALUES_H

#include <limits.h>
#include <math.h>

static long long saturate(long double whole)
{
    if (fabsl(whole) < 0x1p63L)
        return (long long)whole;
    return whole > 0 ? LLONG_MAX : LLONG_MIN;
}

static int true_quotient(long double x, long double y)
{
    int quotient = 0;
    return isnan(remquol(x, y, &quotient)) ? 0 : quotient % 8;
}

/* A GPU's answers for 0 and NaN are also those of x86's C library, but not of Arm's. */
static long double true_ilogb(long double x)
{
    return x == 0 || isnan(x) ? INT_MIN : ilogbl(x);
}

/* Arm's C library forgets at infinity that the function is odd. */
static long double true_j1(long double x)
{
    return signbit(x) ? -j1l(-x) : j1l(x);
}

static long double true_sinpi(long double x)
{
    long double near_zero = remainderl(x, 1);
    if (near_zero == 0)
        return copysignl(0, x);
    return (fabsl(remainderl(x, 2)) > 0.5L ? -1 : 1) * sinl(M_PIl * near_zero);
}

static long double true_cospi(long double x)
{
    long double angle = fabsl(remainderl(x, 2));
    return angle < 0.25L ? cosl(M_PIl * angle) : sinl(M_PIl * (0.5L - angle));
}

static long double true_erfcx(long double x)
{
    if (!(x > 5))
        return expl(x * x) * erfcl(x);
    long double continued_fraction = x;
    for (int k = 60; k > 0; k--)
        continued_fraction = x + k / 2.0L / continued_fraction;
    return 1 / (sqrtl(M_PIl) * continued_fraction);
}

static long double true_normcdf(long double x)
{
    return erfcl(-x * M_SQRT1_2l) / 2;
}

/* The x >= 0 with erf(x) = y, where `tail` is 1 - y. Newton's method closes in from one side in both cases.
 */
static long double solve_erf(long double y, long double tail)
{
    if (tail == 0)
        return INFINITY;
    long double x = y < 0.5L ? y / M_2_SQRTPIl : sqrtl(-logl(tail));
    for (int step = 0; step < 8; step++) {
        long double slope = M_2_SQRTPIl * expl(-x * x);
        x += (y < 0.5L ? y - erfl(x) : logl(erfcl(x) / tail) * erfcl(x)) / slope;
    }
    return x;
}

static long double true_erfinv(long double y)
{
    return copysignl(solve_erf(fabsl(y), 1 - fabsl(y)), y);
}

static long double true_erfcinv(long double q)
{
    return q <= 1 ? solve_erf(1 - q, q) : -solve_erf(q - 1, 2 - q);
}

static long double true_normcdfinv(long double p)
{
    return 0 - M_SQRT2l * true_erfcinv(2 * p);
}

static long double true_bessel_i(int order, long double x)
{
    long double term = order ? x / 2 : 1, sum = term;
    if (!(fabsl(x) < 800))
        return order ? x * INFINITY : fabsl(x) * INFINITY;
    for (int k = 1; fabsl(term) > fabsl(sum) * 0x1p-70L; k++) {
        term = term * x * x / (4 * k * (k + order));
        sum += term;
    }
    return sum;
}

#endif
