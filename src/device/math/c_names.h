/* The standard names, which programs call through the system's <math.h>. Nothing in the library calls them,
 * so a program may replace any. */
#include "device/math/real.h"

#define FORWARD(result, name, parameters, arguments) \
    result NV(name) parameters;                      \
    result C_NAME(name) parameters                   \
    {                                                \
        return NV(name) arguments;                   \
    }
#define UNARY(name) FORWARD(real, name, (real x), (x))
#define BINARY(name) FORWARD(real, name, (real x, real y), (x, y))

UNARY(acos)
UNARY(acosh)
UNARY(asin)
UNARY(asinh)
UNARY(atan)
UNARY(atanh)
UNARY(cbrt)
UNARY(ceil)
UNARY(cos)
UNARY(cosh)
UNARY(cospi)
UNARY(erf)
UNARY(erfc)
UNARY(exp)
UNARY(exp10)
UNARY(exp2)
UNARY(expm1)
UNARY(fabs)
UNARY(floor)
UNARY(j0)
UNARY(j1)
UNARY(lgamma)
UNARY(log)
UNARY(log10)
UNARY(log1p)
UNARY(log2)
UNARY(logb)
UNARY(nearbyint)
UNARY(rint)
UNARY(round)
UNARY(rsqrt)
UNARY(sin)
UNARY(sinh)
UNARY(sinpi)
UNARY(sqrt)
UNARY(tan)
UNARY(tanh)
UNARY(tgamma)
UNARY(trunc)
UNARY(y0)
UNARY(y1)
BINARY(atan2)
BINARY(copysign)
BINARY(fdim)
BINARY(fmax)
BINARY(fmin)
BINARY(fmod)
BINARY(hypot)
BINARY(nextafter)
BINARY(pow)
BINARY(remainder)
FORWARD(real, fma, (real x, real y, real z), (x, y, z))
FORWARD(real, frexp, (real x, int *exponent), (x, exponent))
FORWARD(int, ilogb, (real x), (x))
FORWARD(real, jn, (int order, real x), (order, x))
FORWARD(real, ldexp, (real x, int n), (x, n))
FORWARD(long long, llrint, (real x), (x))
FORWARD(long long, llround, (real x), (x))
FORWARD(real, modf, (real x, real *whole), (x, whole))
FORWARD(real, remquo, (real x, real y, int *quotient), (x, y, quotient))
FORWARD(real, scalbn, (real x, int n), (x, n))
FORWARD(real, yn, (int order, real x), (order, x))

void NV(sincos)(real x, real *sine, real *cosine);

void C_NAME(sincos)(real x, real *sine, real *cosine)
{
    NV(sincos)(x, sine, cosine);
}

long C_NAME(lrint)(real x)
{
    return NV(llrint)(x);
}

long C_NAME(lround)(real x)
{
    return NV(llround)(x);
}

real C_NAME(scalbln)(real x, long n)
{
    return NV(scalbn)(
        x, (int)__builtin_elementwise_max((long)INT_MIN, __builtin_elementwise_min(n, (long)INT_MAX)));
}

real C_NAME(roundeven)(real x)
{
    return BUILTIN(roundeven)(x);
}

/* A GPU has one NaN, whatever the tag. */
real C_NAME(nan)(const char *tag)
{
    (void)tag;
    return REAL_NAN;
}

real C_NAME(nextup)(real x)
{
    return NV(nextafter)(x, REAL_INFINITY);
}

real C_NAME(nextdown)(real x)
{
    return NV(nextafter)(x, -REAL_INFINITY);
}

int C_NAME(finite)(real x)
{
    return __builtin_isfinite(x);
}

real BY_PRECISION(lgamma_r, lgammaf_r)(real x, int *sign)
{
    real whole = BUILTIN(floor)(x);
    bool is_odd = whole != 2 * BUILTIN(floor)(whole / 2);
    *sign = __builtin_signbit(x) && (x == 0 || (x > whole && is_odd)) ? -1 : 1;
    return NV(lgamma)(x);
}

/* glibc's names for these tests, which CUDA's documentation has too. */
int BY_PRECISION(__isnanf, __isnan)(real x)
{
    return __builtin_isnan(x);
}

int BY_PRECISION(__isinff, __isinf)(real x)
{
    return __builtin_isinf(x);
}

int BY_PRECISION(__finitef, __finite)(real x)
{
    return __builtin_isfinite(x);
}

int BY_PRECISION(__signbitf, __signbit)(real x)
{
    return __builtin_signbit(x);
}
