/* Base 2 logarithms and powers to about 32 bits, in doubles. That is enough to spare for the functions of a
 * float that would otherwise need pairs of floats. */
#ifndef HEDDLE_DEVICE_MATH_WIDE_POWERS_H
#define HEDDLE_DEVICE_MATH_WIDE_POWERS_H

#include "device/math/real.h"

#define WIDE_ROUNDING_SHIFT 0x1.8p52

/* For a positive, finite x. With s = (m - 1) / (m + 1), log(m) is 2 atanh(s). */
static inline double wide_log2(float x)
{
#pragma clang fp contract(on)
    const uint64_t sqrt_half = __builtin_bit_cast(uint64_t, 0x1.6a09e667f3bcdp-1);
    uint64_t bits = __builtin_bit_cast(uint64_t, (double)x) + (__builtin_bit_cast(uint64_t, 1.0) - sqrt_half);
    double n = __builtin_bit_cast(double, __builtin_bit_cast(uint64_t, WIDE_ROUNDING_SHIFT) | bits >> 52) -
               (WIDE_ROUNDING_SHIFT + 1023);
    double m = __builtin_bit_cast(double, (bits & ((UINT64_C(1) << 52) - 1)) + sqrt_half);
    double s = (m - 1) / (m + 1), z = s * s;
    double curve = 0x1.5ce91c1a9718dp-2;
    curve = curve * z + 0x1.a58d866330dd4p-2;
    curve = curve * z + 0x1.27777fd825affp-1;
    curve = curve * z + 0x1.ec709d13094a7p-1;
    curve = curve * z + 0x1.71547652bed9dp1;
    return s * curve + n;
}

/* 2^t - less, for |t| < 1000. It stays accurate where that is near zero because t is. */
static inline double wide_exp2(double t, double less)
{
#pragma clang fp contract(on)
    double shifted = t + WIDE_ROUNDING_SHIFT, r = t - (shifted - WIDE_ROUNDING_SHIFT);
    double scale = __builtin_bit_cast(double, (__builtin_bit_cast(uint64_t, shifted) + 1023) << 52);
    double curve = 0x1.00a581594758ep-16;
    curve = curve * r + 0x1.443fffc90db59p-13;
    curve = curve * r + 0x1.5d879ead06a82p-10;
    curve = curve * r + 0x1.3b2a1b7152befp-7;
    curve = curve * r + 0x1.c6b08d883dca1p-5;
    curve = curve * r + 0x1.ebfbe045f4d3cp-3;
    curve = curve * r + 0x1.62e42fefa39efp-1;
    return scale * r * curve + (scale - less);
}

static inline double clamped(double t, double limit)
{
    t = t > limit ? limit : t;
    return t < -limit ? -limit : t;
}

#endif
