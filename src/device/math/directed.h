/* Arithmetic that rounds down, up or toward zero. Each takes the nearest result, finds on which side of it
 * the exact one lies, and steps to a neighbour if need be. The side is found with the operands scaled to
 * about 1, so that it cannot underflow. */
#include "device/math/real.h"

/* The nearest result, and a number with the sign of what the exact one exceeds it by. */
struct rounded {
    real nearest, excess;
};

struct scaled {
    real fraction;
    int exponent;
};

static inline struct scaled split(real x)
{
    struct scaled parts;
    parts.fraction = NV(frexp)(x, &parts.exponent);
    return parts;
}

/* Special operands give exact results, and an overflow lies beyond the exact one. */
static inline struct rounded settle(real nearest, bool is_ordinary, real excess)
{
    return (struct rounded){nearest, !is_ordinary                          ? 0
                                     : magnitude(nearest) == REAL_INFINITY ? -nearest
                                                                           : excess};
}

static inline struct rounded rounded_add(real x, real y)
{
    real sum = x + y, excess = magnitude(x) >= magnitude(y) ? y - (sum - x) : x - (sum - y);
    return settle(sum, is_finite_nonzero(x) && is_finite_nonzero(y), excess);
}

static inline struct rounded rounded_mul(real x, real y)
{
    struct scaled a = split(x), b = split(y);
    real product = x * y, near_one = NV(ldexp)(product, -a.exponent - b.exponent);
    return settle(product, is_finite_nonzero(x) && is_finite_nonzero(y),
                  BUILTIN(fma)(a.fraction, b.fraction, -near_one));
}

static inline struct rounded rounded_div(real x, real y)
{
    struct scaled a = split(x), b = split(y);
    real quotient = x / y,
         rest = BUILTIN(fma)(-NV(ldexp)(quotient, b.exponent - a.exponent), b.fraction, a.fraction);
    return settle(quotient, is_finite_nonzero(x) && is_finite_nonzero(y), y < 0 ? -rest : rest);
}

static inline struct rounded rounded_sqrt(real x)
{
    int half = split(x).exponent / 2;
    real root = BUILTIN(sqrt)(x), near_one = NV(ldexp)(root, -half);
    return settle(root, is_finite_nonzero(x), BUILTIN(fma)(-near_one, near_one, NV(ldexp)(x, -2 * half)));
}

/* Shewchuk's expansion: the terms become ones with the same sum whose digits do not overlap, the largest
 * last. */
static inline real sign_of_sum(real terms[4])
{
    real sign = 0;
    for (int next = 1; next < 4; next++) {
        for (int i = 0; i < next; i++) {
            struct rounded sum = rounded_add(terms[next], terms[i]);
            terms[next] = sum.nearest;
            terms[i] = sum.excess;
        }
    }
    for (int i = 0; i < 4; i++)
        sign = terms[i] != 0 ? terms[i] : sign;
    return sign;
}

static inline struct rounded rounded_fma(real x, real y, real z)
{
    /* A term that is this much smaller than the other counts only by its sign. */
    enum { FAR = 3 * FRACTION_BITS + 8 };
    struct scaled a = split(x), b = split(y), c = split(z);
    int exponent = a.exponent + b.exponent, gap = z == 0 ? 0 : c.exponent - exponent;
    real result = BUILTIN(fma)(x, y, z), high = a.fraction * b.fraction;
    real terms[] = {BUILTIN(fma)(a.fraction, b.fraction, -high), high,
                    NV(ldexp)(c.fraction, gap < -FAR ? -FAR : gap), -NV(ldexp)(result, -exponent)};
    return settle(result, is_finite_nonzero(x) && is_finite_nonzero(y) && magnitude(z) < REAL_INFINITY,
                  gap > FAR ? high : sign_of_sum(terms));
}

static inline real round_ru(struct rounded x)
{
    return x.excess > 0 ? NV(nextafter)(x.nearest, REAL_INFINITY) : x.nearest;
}

static inline real round_rd(struct rounded x)
{
    return x.excess < 0 ? NV(nextafter)(x.nearest, -REAL_INFINITY) : x.nearest;
}

static inline real round_rz(struct rounded x)
{
    return __builtin_signbit(x.nearest) ? round_ru(x) : round_rd(x);
}

/* Rounding down is rounding the negated problem up. That also gives an exact zero of a sum its negative sign.
 */
#define DIRECTED(name, parameters, result, negated) \
    real __nv_##name##_rz parameters                \
    {                                               \
        return round_rz(result);                    \
    }                                               \
    real __nv_##name##_ru parameters                \
    {                                               \
        return round_ru(result);                    \
    }                                               \
    real __nv_##name##_rd parameters                \
    {                                               \
        return -round_ru(negated);                  \
    }

static inline struct rounded negative(struct rounded x)
{
    return (struct rounded){-x.nearest, -x.excess};
}

#define ONE_SIDED(name, parameters, result) DIRECTED(name, parameters, result, negative(result))
#define FUSED(name) DIRECTED(name, (real x, real y, real z), rounded_fma(x, y, z), rounded_fma(-x, y, -z))
#define ARITHMETIC(letter)                                                          \
    DIRECTED(letter##add, (real x, real y), rounded_add(x, y), rounded_add(-x, -y)) \
    DIRECTED(letter##sub, (real x, real y), rounded_add(x, -y), rounded_add(-x, y)) \
    ONE_SIDED(letter##mul, (real x, real y), rounded_mul(x, y))                     \
    ONE_SIDED(letter##div, (real x, real y), rounded_div(x, y))                     \
    ONE_SIDED(letter##rcp, (real x), rounded_div(1, x))                             \
    ONE_SIDED(letter##sqrt, (real x), rounded_sqrt(x))

/* `bound` is the least real that the type cannot hold. */
#define CONVERSION(name, type, bound)                                                              \
    static inline struct rounded rounded_##name(type x)                                            \
    {                                                                                              \
        real nearest = (real)x;                                                                    \
        return (struct rounded){                                                                   \
            nearest, (real)(nearest >= (bound) ? -1 : (x > (type)nearest) - (x < (type)nearest))}; \
    }                                                                                              \
    ONE_SIDED(name, (type x), rounded_##name(x))

#if REAL_BITS == 32
ARITHMETIC(f)
FUSED(fmaf)
FUSED(fmaf_ieee)
CONVERSION(int2float, int, 0x1p31)
CONVERSION(uint2float, unsigned, 0x1p32)
CONVERSION(ll2float, long long, 0x1p63)
CONVERSION(ull2float, unsigned long long, 0x1p64)
ONE_SIDED(double2float, (double x), ((struct rounded){(float)x, (float)((x > (float)x) - (x < (float)x))}))
#else
ARITHMETIC(d)
FUSED(fma)
CONVERSION(ll2double, long long, 0x1p63)
CONVERSION(ull2double, unsigned long long, 0x1p64)
#endif
