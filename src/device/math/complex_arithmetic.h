/* What clang calls to multiply and divide complex numbers. Its <complex.h> has copies of its own, so these
 * serve programs that use _Complex without that header. Infinities follow Annex G of the C standard: a number
 * with an infinite part is infinite, even if its other part is NaN. */
#include "device/math/real.h"

typedef BY_PRECISION(float _Complex, double _Complex) complex_real;

static inline bool is_infinite(complex_real z)
{
    return __builtin_isinf(__real__ z) || __builtin_isinf(__imag__ z);
}

static inline bool is_finite(complex_real z)
{
    return __builtin_isfinite(__real__ z) && __builtin_isfinite(__imag__ z);
}

static inline bool is_all_nan(complex_real z)
{
    return __builtin_isnan(__real__ z) && __builtin_isnan(__imag__ z);
}

static inline real part_of_direction(real part, bool of_infinity)
{
    if (of_infinity || __builtin_isnan(part))
        return BUILTIN(copysign)(__builtin_isinf(part) ? 1 : 0, part);
    return part;
}

/* A finite number that points the way that z does. */
static inline complex_real direction(complex_real z)
{
    return __builtin_complex(part_of_direction(__real__ z, is_infinite(z)),
                             part_of_direction(__imag__ z, is_infinite(z)));
}

static inline complex_real plain_product(complex_real z, complex_real w)
{
    return __builtin_complex(__real__ z * __real__ w - __imag__ z * __imag__ w,
                             __real__ z * __imag__ w + __imag__ z * __real__ w);
}

complex_real BY_PRECISION(__mulsc3, __muldc3)(real a, real b, real c, real d)
{
    complex_real z = __builtin_complex(a, b), w = __builtin_complex(c, d);
    complex_real product = plain_product(z, w);
    if (!is_all_nan(product))
        return product;
    complex_real heading = plain_product(direction(z), direction(w));
    return is_infinite(z) || is_infinite(w) || is_infinite(heading) ? REAL_INFINITY * heading : product;
}

/* Returns the exponent that it took out. */
static inline int scale_near_one(real *a, real *b)
{
    int exponent;
    NV(frexp)(BUILTIN(fmax)(magnitude(*a), magnitude(*b)), &exponent);
    *a = NV(ldexp)(*a, -exponent);
    *b = NV(ldexp)(*b, -exponent);
    return exponent;
}

complex_real BY_PRECISION(__divsc3, __divdc3)(real a, real b, real c, real d)
{
    int exponent = scale_near_one(&a, &b) - scale_near_one(&c, &d);
    complex_real z = __builtin_complex(a, b), conjugate = __builtin_complex(c, -d);
    real norm = c * c + d * d;
    complex_real scaled = plain_product(z, conjugate) / norm;
    if (!is_all_nan(scaled))
        return __builtin_complex(NV(ldexp)(__real__ scaled, exponent), NV(ldexp)(__imag__ scaled, exponent));
    if (norm == 0)
        return BUILTIN(copysign)(REAL_INFINITY, c) * z;
    if (is_infinite(z) && is_finite(conjugate))
        return REAL_INFINITY * plain_product(direction(z), conjugate);
    if (is_finite(z) && is_infinite(conjugate))
        return (real)0 * plain_product(z, direction(conjugate));
    return scaled;
}

real C_NAME(cabs)(complex_real z)
{
    return NV(hypot)(__real__ z, __imag__ z);
}

real C_NAME(carg)(complex_real z)
{
    return NV(atan2)(__imag__ z, __real__ z);
}
