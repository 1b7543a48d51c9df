/* What the files of CUDA's own functions share. They work in double precision; a float version rounds that.
 */
#ifndef HEDDLE_DEVICE_MATH_EXTRAS_H
#define HEDDLE_DEVICE_MATH_EXTRAS_H

#define REAL_BITS 64
#include "device/math/real.h"

double __nv_cbrt(double x);
double __nv_erf(double x);
double __nv_erfc(double x);
double __nv_exp(double x);
double __nv_frexp(double x, int *exponent);
double __nv_ldexp(double x, int n);
double __nv_log(double x);
double __nv_pow(double x, double y);

#define FLOAT_VERSION(name)           \
    float __nv_##name##f(float x)     \
    {                                 \
        return (float)__nv_##name(x); \
    }

/* A number of twice the precision: the sum of its parts, of which `low` is about the rounding error of
 * `high`. */
struct pair {
    double high, low;
};

static inline struct pair exact_product(double a, double b)
{
    double high = a * b;
    return (struct pair){high, __builtin_fma(a, b, -high)};
}

static inline struct pair pair_product(struct pair a, struct pair b)
{
    struct pair product = exact_product(a.high, b.high);
    product.low += a.high * b.low + a.low * b.high;
    return product;
}

static inline struct pair pair_quotient(struct pair a, double b)
{
    double high = a.high / b;
    return (struct pair){high, (__builtin_fma(-high, b, a.high) + a.low) / b};
}

static inline struct pair pair_sum(struct pair a, struct pair b)
{
    double high = a.high + b.high;
    double from_b = high - a.high;
    double error = (a.high - (high - from_b)) + (b.high - from_b);
    return (struct pair){high, error + a.low + b.low};
}

#endif
