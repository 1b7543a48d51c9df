/* Functions whose results are exact or correctly rounded: rounding, remainders, and the parts of a number. */
#include "device/math/real.h"

SLEEF_IMPORT(fmod, "", real, real);
SLEEF_IMPORT(remainder, "", real, real);
LIBM_IMPORT(fmod, real, real);
LIBM_IMPORT(remainder, real, real);

#define UNARY_INSTRUCTION(name)  \
    real NV(name)(real x)        \
    {                            \
        return BUILTIN(name)(x); \
    }
#define BINARY_INSTRUCTION(name)    \
    real NV(name)(real x, real y)   \
    {                               \
        return BUILTIN(name)(x, y); \
    }

UNARY_INSTRUCTION(fabs)
UNARY_INSTRUCTION(sqrt)
UNARY_INSTRUCTION(floor)
UNARY_INSTRUCTION(ceil)
UNARY_INSTRUCTION(trunc)
UNARY_INSTRUCTION(round)
UNARY_INSTRUCTION(rint)
UNARY_INSTRUCTION(nearbyint)
BINARY_INSTRUCTION(copysign)
BINARY_INSTRUCTION(fmin)
BINARY_INSTRUCTION(fmax)

real NV(fma)(real x, real y, real z)
{
    return BUILTIN(fma)(x, y, z);
}

real NV(fdim)(real x, real y)
{
    return x <= y ? 0 : x - y;
}

/* It saturates, as a GPU's conversions do. */
static inline long long whole_to_long(real whole)
{
    if (magnitude(whole) < (real)0x1p63)
        return (long long)whole;
    return whole > 0 ? LLONG_MAX : LLONG_MIN;
}

long long NV(llrint)(real x)
{
    return whole_to_long(BUILTIN(rint)(x));
}

long long NV(llround)(real x)
{
    return whole_to_long(BUILTIN(round)(x));
}

real NV(modf)(real x, real *whole)
{
    real truncated = BUILTIN(trunc)(x);
    *whole = truncated;
    return BUILTIN(copysign)(x == truncated ? 0 : x - truncated, x);
}

real NV(frexp)(real x, int *exponent)
{
    bool subnormal = magnitude(x) < REAL_MIN;
    real normal = subnormal ? x * power_of_two(FRACTION_BITS) : x;
    int field = (int)(to_bits(magnitude(normal)) >> FRACTION_BITS);
    real fraction = from_bits((to_bits(normal) & FRACTION_MASK) | to_bits((real)0.5));
    *exponent = is_finite_nonzero(x) ? field - (EXPONENT_BIAS - 1) - (subnormal ? FRACTION_BITS : 0) : 0;
    return is_finite_nonzero(x) ? BUILTIN(copysign)(fraction, x) : x;
}

static inline int clamp_magnitude(int value, int limit)
{
    return __builtin_elementwise_max(-limit, __builtin_elementwise_min(value, limit));
}

real NV(ldexp)(real x, int n)
{
    int exponent;
    real fraction = NV(frexp)(x, &exponent);
    exponent += clamp_magnitude(n, 4 * EXPONENT_BIAS);
    return scale_widely(fraction, (real_bits)clamp_magnitude(exponent, EXPONENT_BIAS + 2 * FRACTION_BITS));
}

real NV(scalbn)(real x, int n)
{
    return NV(ldexp)(x, n);
}

int NV(ilogb)(real x)
{
    int exponent;
    NV(frexp)(x, &exponent);
    if (is_finite_nonzero(x))
        return exponent - 1;
    return __builtin_isinf(x) ? INT_MAX : INT_MIN;
}

real NV(logb)(real x)
{
    if (is_finite_nonzero(x))
        return (real)NV(ilogb)(x);
    return x == 0 ? -REAL_INFINITY : magnitude(x);
}

real NV(nextafter)(real x, real toward)
{
    if (!__builtin_islessgreater(x, toward))
        return x == toward ? toward : x + toward;
    if (x == 0)
        return BUILTIN(copysign)(from_bits(1), toward);
    return from_bits((x < toward) == (x > 0) ? to_bits(x) + 1 : to_bits(x) - 1);
}

/* SLEEF divides in floating point, so it is exact only while nothing comes near overflow or underflow. */
static inline bool suits_sleef_division(real x, real y)
{
    const real limit = BY_PRECISION(0x1p60f, 0x1p480);
    return magnitude(x) < limit && magnitude(y) < limit && magnitude(y) > 1 / limit;
}

real NV(fmod)(real x, real y)
{
    if (!suits_sleef_division(x, y))
        return LIBM(fmod)(x, y);
    /* A quotient of half the bits has an exact product with each half of the divisor. It may be one too
     * large. */
    real divisor = magnitude(y), quotient = BUILTIN(trunc)(magnitude(x) / divisor), top = high_half(divisor);
    if (quotient >= BY_PRECISION(0x1p11f, 0x1p25))
        return SLEEF(fmod)(x, y);
    real rest = multiply_add(quotient, top - divisor, multiply_add(-quotient, top, magnitude(x)));
    return BUILTIN(copysign)(rest < 0 ? rest + divisor : rest, x);
}

real NV(remainder)(real x, real y)
{
    return suits_sleef_division(x, y) ? SLEEF(remainder)(x, y) : LIBM(remainder)(x, y);
}

/* Gives the three lowest bits of the quotient, which is what C asks for. */
real NV(remquo)(real x, real y, int *quotient)
{
    real divisor = magnitude(y);
    real within_eight = NV(fmod)(magnitude(x), 8 * divisor);
    real rest = NV(remainder)(within_eight, divisor);
    real count = BUILTIN(rint)(within_eight / divisor - rest / divisor);
    int low_bits = count > 0 ? (int)count & 7 : 0;
    *quotient = __builtin_signbit(x) == __builtin_signbit(y) ? low_bits : -low_bits;
    return __builtin_signbit(x) ? -rest : rest;
}

int BY_PRECISION(__nv_finitef, __nv_isfinited)(real x)
{
    return __builtin_isfinite(x);
}

int BY_PRECISION(__nv_isinff, __nv_isinfd)(real x)
{
    return __builtin_isinf(x);
}

int BY_PRECISION(__nv_isnanf, __nv_isnand)(real x)
{
    return __builtin_isnan(x);
}

int BY_PRECISION(__nv_signbitf, __nv_signbitd)(real x)
{
    return __builtin_signbit(x);
}
