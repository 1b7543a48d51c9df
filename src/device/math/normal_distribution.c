/* CUDA's relatives of the error function: scaled, inverse, and as the normal distribution. */
#include "device/math/extras.h"

#define PI 0x1.921fb54442d18p1
#define INVERSE_SQRT_PI 0x1.20dd750429b6dp-1
#define HALF_SQRT_PI 0x1.c5bf891b4ef6bp-1
#define SQRT_HALF ((struct pair){0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55})

/* From here on erfc is about to underflow, and its asymptotic series is good to the last bit. */
#define FAR_TAIL 25

enum { NEWTON_STEPS = 4 };

/* e^(x^2) erfc(x) */
double __nv_erfcx(double x)
{
    if (x >= FAR_TAIL) {
        static const double series[] = {1, -1, 3, -15, 105, -945, 10395, -135135};
        return INVERSE_SQRT_PI * polynomial(0.5 / (x * x), series, COUNT(series)) / x;
    }
    struct pair square = exact_product(x, x);
    double result = __nv_exp(square.high) * __nv_erfc(x);
    return __builtin_isinf(result) ? result : multiply_add(result, square.low, result);
}

double __nv_normcdf(double x)
{
    /* In the tail erfc is so steep that the rounding error of its argument matters. */
    struct pair scaled = pair_product((struct pair){-x, 0}, SQRT_HALF);
    double correction = scaled.low * INVERSE_SQRT_PI * __nv_exp(-scaled.high * scaled.high);
    return __nv_erfc(scaled.high) / 2 - (__builtin_isinf(x) ? 0 : correction);
}

/* Solves erf(x) = y for |y| <= 1/2. */
static double invert_center(double y)
{
    double x = HALF_SQRT_PI * y * (1 + PI / 12 * y * y);
    for (int step = 0; step < NEWTON_STEPS; step++)
        x -= (__nv_erf(x) - y) * HALF_SQRT_PI * __nv_exp(x * x);
    return __builtin_copysign(x, y);
}

/* Solves erfc(x) = q for q < 1/2, in logarithms, where the curve is nearly a parabola. A last step on erfc
 * itself wins back the bits that the logarithms cost. */
static double invert_tail(double q)
{
    double depth = -__nv_log(q);
    double x = __builtin_sqrt(depth - __nv_log(PI * depth) / 2);
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double scaled = __nv_erfcx(x);
        x += (__nv_log(scaled) + (depth - x * x)) * HALF_SQRT_PI * scaled;
    }
    if (x < FAR_TAIL)
        x += (__nv_erfc(x) - q) * HALF_SQRT_PI * __nv_exp(x * x);
    return q == 0 ? REAL_INFINITY : x;
}

/* The x whose erf is y. `tail` is 1 - |y|; of the two, the smaller has to be exact. */
static double invert(double y, double tail)
{
    return tail >= 0.5 ? invert_center(y) : __builtin_copysign(invert_tail(tail), y);
}

double __nv_erfinv(double y)
{
    return invert(y, 1 - magnitude(y));
}

double __nv_erfcinv(double q)
{
    return invert(1 - q, q < 1 ? q : 2 - q);
}

double __nv_normcdfinv(double p)
{
    return 0 - 2 * SQRT_HALF.high * __nv_erfcinv(2 * p);
}

FLOAT_VERSION(erfcx)
FLOAT_VERSION(erfinv)
FLOAT_VERSION(erfcinv)
FLOAT_VERSION(normcdf)
FLOAT_VERSION(normcdfinv)
