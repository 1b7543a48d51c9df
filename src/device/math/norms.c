/* CUDA's vector lengths, their reciprocals, and its other roots and powers. */
#include "device/math/extras.h"

/* Squares are summed after the largest element is scaled to about 1, so that they cannot overflow. */
struct squares {
    double largest; /* magnitude, NaNs aside */
    int exponent;   /* of the scale */
    struct pair sum;
};

#define SUM_SQUARES(name, element)                                                   \
    static inline struct squares name(int count, const element *vector)              \
    {                                                                                \
        struct squares squares = {0};                                                \
        for (int i = 0; i < count; i++)                                              \
            squares.largest = __builtin_fmax(squares.largest, magnitude(vector[i])); \
        __nv_frexp(squares.largest, &squares.exponent);                              \
        for (int i = 0; i < count; i++) {                                            \
            double scaled = __nv_ldexp(vector[i], -squares.exponent);                \
            squares.sum = pair_sum(squares.sum, exact_product(scaled, scaled));      \
        }                                                                            \
        return squares;                                                              \
    }

SUM_SQUARES(sum_squares, double)
SUM_SQUARES(sum_squaresf, float)

static inline double length(struct squares squares)
{
    double root = __nv_ldexp(__builtin_sqrt(squares.sum.high + squares.sum.low), squares.exponent);
    return __builtin_isinf(squares.largest) ? squares.largest : root;
}

/* One step of Newton's method for x^(-1/degree), given x times the estimate to that degree. */
static inline double refine_inverse_root(double estimate, struct pair nearly_one, int degree)
{
    return estimate + estimate * ((1 - nearly_one.high) - nearly_one.low) / degree;
}

static inline double inverse_length(struct squares squares)
{
    if (__builtin_isinf(squares.largest))
        return 0;
    double estimate = 1 / __builtin_sqrt(squares.sum.high);
    if (squares.largest == 0)
        return estimate;
    struct pair nearly_one = pair_product(squares.sum, exact_product(estimate, estimate));
    return __nv_ldexp(refine_inverse_root(estimate, nearly_one, 2), -squares.exponent);
}

#define NORMS(type, suffix, name, finish)                          \
    type __nv_##name##suffix(int count, const type vector[])       \
    {                                                              \
        return (type)finish(sum_squares##suffix(count, vector));   \
    }                                                              \
    type __nv_##name##3d##suffix(type x, type y, type z)           \
    {                                                              \
        return __nv_##name##suffix(3, (const type[]){x, y, z});    \
    }                                                              \
    type __nv_##name##4d##suffix(type x, type y, type z, type w)   \
    {                                                              \
        return __nv_##name##suffix(4, (const type[]){x, y, z, w}); \
    }

NORMS(double, , norm, length)
NORMS(double, , rnorm, inverse_length)
NORMS(float, f, norm, length)
NORMS(float, f, rnorm, inverse_length)

double __nv_rhypot(double x, double y)
{
    return __nv_rnorm(2, (const double[]){x, y});
}

float __nv_rhypotf(float x, float y)
{
    return __nv_rnormf(2, (const float[]){x, y});
}

double __nv_rcbrt(double x)
{
    double estimate = 1 / __nv_cbrt(x);
    struct pair nearly_one = pair_product(exact_product(x, estimate), exact_product(estimate, estimate));
    return is_finite_nonzero(x) ? refine_inverse_root(estimate, nearly_one, 3) : estimate;
}

FLOAT_VERSION(rcbrt)

double __nv_powi(double x, int n)
{
    return __nv_pow(x, n);
}

float __nv_powif(float x, int n)
{
    return (float)__nv_pow(x, n);
}
