/* Circular and hyperbolic functions. Arguments outside the domain that SLEEF documents take another way. */
#include "device/math/real.h"

SLEEF_IMPORT(sin, "u10", real);
SLEEF_IMPORT(cos, "u10", real);
SLEEF_IMPORT(tan, "u10", real);
SLEEF_IMPORT(sinpi, "u05", real);
SLEEF_IMPORT(cospi, "u05", real);
SLEEF_IMPORT(sinh, "u10", real);
SLEEF_IMPORT(cosh, "u10", real);
SLEEF_IMPORT(tanh, "u10", real);
SLEEF_IMPORT(asinh, "u10", real);
SLEEF_IMPORT(acosh, "u10", real);
SLEEF_IMPORT(atanh, "u10", real);
LIBM_IMPORT(sinh, real);
LIBM_IMPORT(cosh, real);
LIBM_IMPORT(asinh, real);
LIBM_IMPORT(acosh, real);

#if REAL_BITS == 32
#include "device/math/short_sine.h"
#include "device/math/wide_powers.h"

real NV(sin)(real x)
{
    return magnitude(x) < SHORT_SINE_LIMIT ? short_sine(x) : SLEEF(sin)(x);
}

real NV(cos)(real x)
{
    return magnitude(x) < SHORT_SINE_LIMIT ? short_cosine(x) : SLEEF(cos)(x);
}
#else
#include "device/math/double_sine.h"

/* The short way is taken in any case, for a zero if need be. Behind a branch, sin and cos could not share it.
 */
real NV(sin)(real x)
{
    bool is_short = magnitude(x) < SHORT_SINE_LIMIT;
    real_bits sine = to_bits(turned_sine(is_short ? x : 0, 0));
    return keep_subnormal(x, from_bits(sine ^ (is_short ? 0 : to_bits(SLEEF(sin)(x)))));
}

real NV(cos)(real x)
{
    bool is_short = magnitude(x) < SHORT_SINE_LIMIT;
    real_bits cosine = to_bits(turned_sine(is_short ? x : 0, 1));
    return from_bits(cosine ^ (is_short ? 0 : to_bits(SLEEF(cos)(x)) ^ to_bits(1)));
}
#endif

void NV(sincos)(real x, real *sine, real *cosine)
{
    *sine = NV(sin)(x);
    *cosine = NV(cos)(x);
}

real NV(tan)(real x)
{
    return keep_subnormal(x, SLEEF(tan)(x));
}

/* The same angle in [-1, 1], exactly. */
static inline real reduce_half_turns(real x)
{
    return x - 2 * BUILTIN(rint)(x / 2);
}

real NV(sinpi)(real x)
{
    real result = SLEEF(sinpi)(reduce_half_turns(x));
    return result == 0 ? BUILTIN(copysign)(0, x) : result;
}

real NV(cospi)(real x)
{
    return SLEEF(cospi)(reduce_half_turns(x)) + 0; /* a zero is positive */
}

void NV(sincospi)(real x, real *sine, real *cosine)
{
    *sine = NV(sinpi)(x);
    *cosine = NV(cospi)(x);
}

static inline bool exp_may_overflow(real x)
{
    return magnitude(x) > BY_PRECISION(88, 709);
}

static inline bool square_may_overflow(real x)
{
    return magnitude(x) > BY_PRECISION(1e19f, 1e154);
}

real NV(sinh)(real x)
{
    return exp_may_overflow(x) ? LIBM(sinh)(x) : SLEEF(sinh)(x);
}

real NV(cosh)(real x)
{
#if REAL_BITS == 32
    double half = wide_exp2(clamped(magnitude(x) * 0x1.71547652b82fep0 - 1, 200), 0);
    return (float)(half + 0.25 / half);
#else
    return exp_may_overflow(x) ? LIBM(cosh)(x) : SLEEF(cosh)(x);
#endif
}

real NV(tanh)(real x)
{
#if REAL_BITS == 32
    double grown = wide_exp2(clamped(x * 0x1.71547652b82fep1, 32), 1);
    return BUILTIN(copysign)((float)(grown / (grown + 2)), x);
#else
    return SLEEF(tanh)(x);
#endif
}

real NV(asinh)(real x)
{
    return square_may_overflow(x) ? LIBM(asinh)(x) : keep_subnormal(x, SLEEF(asinh)(x));
}

real NV(acosh)(real x)
{
    return square_may_overflow(x) ? LIBM(acosh)(x) : SLEEF(acosh)(x);
}

real NV(atanh)(real x)
{
    return SLEEF(atanh)(x);
}
