/* Circular and hyperbolic functions. Arguments outside the domain that SLEEF documents take another way. */
#include "device/math/real.h"

SLEEF_IMPORT(sin, "u10", real);
SLEEF_IMPORT(cos, "u10", real);
SLEEF_IMPORT(tan, "u10", real);
SLEEF_IMPORT(sinpi, "u05", real);
SLEEF_IMPORT(cospi, "u05", real);
SLEEF_IMPORT(asin, "u10", real);
SLEEF_IMPORT(acos, "u10", real);
SLEEF_IMPORT(atan, "u10", real);
SLEEF_IMPORT(atan2, "u10", real, real);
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
#endif

real NV(sin)(real x)
{
#if REAL_BITS == 32
    if (magnitude(x) < SHORT_SINE_LIMIT)
        return short_sine(x);
#endif
    return SLEEF(sin)(x);
}

real NV(cos)(real x)
{
#if REAL_BITS == 32
    if (magnitude(x) < SHORT_SINE_LIMIT)
        return short_cosine(x);
#endif
    return SLEEF(cos)(x);
}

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

real NV(asin)(real x)
{
    return SLEEF(asin)(x);
}

real NV(acos)(real x)
{
    return SLEEF(acos)(x);
}

real NV(atan)(real x)
{
    return SLEEF(atan)(x);
}

real NV(atan2)(real y, real x)
{
    return SLEEF(atan2)(y, x);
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
    return exp_may_overflow(x) ? LIBM(cosh)(x) : SLEEF(cosh)(x);
}

real NV(tanh)(real x)
{
    return SLEEF(tanh)(x);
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
