/* Exponentials, logarithms and powers. The commonest are straight-line code that is vectorized along with its
 * caller. Their polynomials are Chebyshev interpolants. */
#include "device/math/real.h"

#if REAL_BITS == 32
#include "device/math/wide_powers.h"
#endif

SLEEF_IMPORT(exp10, "u10", real);
SLEEF_IMPORT(expm1, "u10", real);
SLEEF_IMPORT(log2, "u10", real);
SLEEF_IMPORT(log10, "u10", real);
SLEEF_IMPORT(log1p, "u10", real);
SLEEF_IMPORT(pow, "u10", real, real);
SLEEF_IMPORT(cbrt, "u10", real);
SLEEF_IMPORT(hypot, "u05", real, real);
LIBM_IMPORT(pow, real, real);

/* The high part is so short that its product with any exponent is exact. */
#define LN2_HIGH BY_PRECISION(0x1.62e4p-1f, 0x1.62e42fefa4p-1)
#define LN2_LOW BY_PRECISION(0x1.7f7d1cp-20f, -0x1.8432a1b0e2634p-43)
#define LOG2_E ((real)0x1.71547652b82fep0)
#define SQRT_HALF ((real)0x1.6a09e667f3bcdp-1)

/* e^x = 2^n e^r, where |r| <= ln(2) / 2. */
real NV(exp)(real x)
{
    /* (e^r - 1 - r) / r^2 */
    static const real curve[] = {
#if REAL_BITS == 32
        0x1p-1f, 0x1.5554dcp-3f, 0x1.55551ap-5f, 0x1.120b9p-7f, 0x1.6d112cp-10f,
#else
        0x1p-1,
        0x1.5555555555557p-3,
        0x1.5555555555556p-5,
        0x1.11111111100d3p-7,
        0x1.6c16c16c162cfp-10,
        0x1.a01a01abeccc3p-13,
        0x1.a01a01a6db488p-16,
        0x1.71de02225a2f3p-19,
        0x1.27e4db5bb725ap-22,
        0x1.af4e092e1705bp-26,
        0x1.1f7315649f2d7p-29,
#endif
    };
    real shifted = multiply_add(x, LOG2_E, ROUNDING_SHIFT);
    real n = shifted - ROUNDING_SHIFT;
    real high = multiply_add(n, -LN2_HIGH, x);
    real low = n * -LN2_LOW;
    real r = high + low;
    real near_one = 1 + (high + multiply_add(r * r, polynomial(r, curve, COUNT(curve)), low));
    real result = scale_widely(near_one, to_bits(shifted));
    result = x < BY_PRECISION(-104, -746) ? 0 : result;
    return x > BY_PRECISION(89, 710) ? REAL_INFINITY : result;
}

/* `result` is right for a positive, finite x. */
static inline real end_logarithm(real x, real result)
{
    result = x < REAL_INFINITY ? result : x;
    result = x < 0 ? REAL_NAN : result;
    return x == 0 ? -REAL_INFINITY : result;
}

/* log(x) = n ln(2) + log(1 + f), where 1 + f is within a factor of sqrt(2) of 1. With s = f / (2 + f) that is
 * 2 atanh(s), arranged so that the exact f leads and all that is rounded is small beside it. */
real NV(log)(real x)
{
    /* (2 atanh(s) - 2s) / s^3, in s^2 */
    static const real curve[] = {
#if REAL_BITS == 32
        0x1.55555cp-1f,
        0x1.997c2ep-2f,
        0x1.2ee65p-2f,
#else
        0x1.5555555555558p-1, 0x1.99999999952d8p-2, 0x1.2492492df26cep-2, 0x1.c71c62e40b94ep-3,
        0x1.7462b5152e8a6p-3, 0x1.39fe52a20dc69p-3, 0x1.2b58f4c8d5f63p-3,
#endif
    };
    bool subnormal = x < REAL_MIN;
    real normal = subnormal ? x * power_of_two(FRACTION_BITS) : x;
    real_bits bits = to_bits(normal) + (to_bits(1) - to_bits(SQRT_HALF));
    real n = from_bits(to_bits(ROUNDING_SHIFT) | bits >> FRACTION_BITS) -
             (subnormal ? ROUNDING_SHIFT + EXPONENT_BIAS + FRACTION_BITS : ROUNDING_SHIFT + EXPONENT_BIAS);
    real f = from_bits((bits & FRACTION_MASK) + to_bits(SQRT_HALF)) - 1;

    real s = f / (2 + f);
    real half_square = f * f / 2;
    real series = multiply_add(s * s, polynomial(s * s, curve, COUNT(curve)), half_square);
    real correction = multiply_add(s, series, n * LN2_LOW) - half_square;
    real result = multiply_add(n, LN2_HIGH, f + correction);
    return end_logarithm(x, result);
}

real NV(exp2)(real x)
{
    /* (2^r - 1) / r */
    static const real curve[] = {
#if REAL_BITS == 32
        0x1.62e43p-1f, 0x1.ebfbep-3f, 0x1.c6af6cp-5f, 0x1.3b2a54p-7f, 0x1.5f089p-10f, 0x1.44138ap-13f,
#else
        0x1.62e42fefa39efp-1,  0x1.ebfbdff82c598p-3,  0x1.c6b08d704a0c2p-5,  0x1.3b2ab6fba1ddap-7,
        0x1.5d87fe78a5276p-10, 0x1.430913096fd9fp-13, 0x1.ffcbfc670dcd4p-17, 0x1.62bfd47773353p-20,
        0x1.b524fae627834p-24, 0x1.e6063f7217bc6p-28, 0x1.e9d3fe3952179p-32,
#endif
    };
    real shifted = x + ROUNDING_SHIFT, r = x - (shifted - ROUNDING_SHIFT);
    real result = scale_widely(multiply_add(r, polynomial(r, curve, COUNT(curve)), 1), to_bits(shifted));
    result = x < BY_PRECISION(-151, -1076) ? 0 : result;
    return x > EXPONENT_BIAS + 1 ? REAL_INFINITY : result;
}

real NV(exp10)(real x)
{
    return SLEEF(exp10)(x);
}

real NV(expm1)(real x)
{
    return SLEEF(expm1)(x);
}

real NV(log2)(real x)
{
    return BY_PRECISION(end_logarithm(x, (float)wide_log2(x)), SLEEF(log2)(x));
}

real NV(log10)(real x)
{
    return BY_PRECISION(end_logarithm(x, (float)(wide_log2(x) * 0x1.34413509f79ffp-2)), SLEEF(log10)(x));
}

real NV(log1p)(real x)
{
    /* SLEEF overflows near the top of the range, where the 1 makes no difference. */
    if (x > BY_PRECISION(1e37f, 1e306))
        return NV(log)(x);
    return keep_subnormal(x, SLEEF(log1p)(x));
}

real NV(pow)(real x, real y)
{
    /* Squares are the commonest use by far, and with a constant exponent the test folds away. */
    if (y == 2)
        return x * x;
#if REAL_BITS == 32
    if (x > 0 && x < REAL_INFINITY && magnitude(y) < REAL_INFINITY)
        return (float)wide_exp2(clamped(y * wide_log2(x), 200), 0);
#endif
    /* SLEEF overflows a little too early. */
    real result = SLEEF(pow)(x, y);
    return __builtin_isinf(result) ? LIBM(pow)(x, y) : result;
}

real NV(cbrt)(real x)
{
    return SLEEF(cbrt)(x);
}

real NV(hypot)(real x, real y)
{
    return SLEEF(hypot)(x, y);
}

real NV(rsqrt)(real x)
{
    return 1 / BUILTIN(sqrt)(x);
}
