/* The error, gamma and Bessel functions of C and POSIX. */
#include "device/math/real.h"

SLEEF_IMPORT(erf, "u10", real);
SLEEF_IMPORT(erfc, "u15", real);
SLEEF_IMPORT(lgamma, "u10", real);
LIBM_IMPORT(lgamma, real);
LIBM_IMPORT(j0, real);
LIBM_IMPORT(j1, real);
LIBM_IMPORT(jn, int, real);
LIBM_IMPORT(y0, real);
LIBM_IMPORT(y1, real);
LIBM_IMPORT(yn, int, real);

real NV(erf)(real x)
{
    /* SLEEF's pairs of numbers underflow here, where erf(x) is 2x / sqrt(pi). */
    if (magnitude(x) < BY_PRECISION(0x1p-60f, 0x1p-500))
        return multiply_add(x, (real)0x1.06eba8214db69p-3, x);
    return SLEEF(erf)(x);
}

real NV(erfc)(real x)
{
    return SLEEF(erfc)(x);
}

#if REAL_BITS == 32
double __nv_tgamma(double x);

/* SLEEF's own is inaccurate near underflow. */
float __nv_tgammaf(float x)
{
    return (float)__nv_tgamma(x);
}
#else
SLEEF_IMPORT(tgamma, "u10", real);
LIBM_IMPORT(tgamma, real);

real NV(tgamma)(real x)
{
    /* Below this SLEEF underflows on the way, even where a pole makes the result large again. */
    return x < -170 ? LIBM(tgamma)(x) : SLEEF(tgamma)(x);
}
#endif

real NV(lgamma)(real x)
{
    /* SLEEF overflows too early. */
    return x > BY_PRECISION(0x1p100f, 0x1p1000) ? LIBM(lgamma)(x) : SLEEF(lgamma)(x);
}

real NV(j0)(real x)
{
    return LIBM(j0)(x);
}

real NV(j1)(real x)
{
    return LIBM(j1)(x);
}

real NV(jn)(int order, real x)
{
    return LIBM(jn)(order, x);
}

real NV(y0)(real x)
{
    return LIBM(y0)(x);
}

real NV(y1)(real x)
{
    return LIBM(y1)(x);
}

real NV(yn)(int order, real x)
{
    return LIBM(yn)(order, x);
}
