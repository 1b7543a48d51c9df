/* The built-in functions that libclc has, but gets wrong for some arguments. */
#include "halves.clh"

/* A saturating conversion makes 0 of a NaN. `bound` is the power of two that lies just past `highest`, which
 * only a wider type holds exactly. */

#define SATURATE_VECTOR(width, from, to, mode)                        \
    BUILT_IN to##width convert_##to##width##_sat##mode(from##width x) \
        ELEMENTWISE(to, width, convert_##to##_sat##mode(x[i]))
#define SATURATE_AFTER(rounding, mode, from, to, lowest, highest, bound)      \
    BUILT_IN to convert_##to##_sat##mode(from x)                              \
    {                                                                         \
        from rounded = rounding(lowest < 0 && __builtin_isnan(x) ? 0 : x);    \
        from raised = rounded > (from)(lowest) ? rounded : (from)(lowest);    \
        if (sizeof(to) < sizeof(from))                                        \
            return (to)(raised < (from)(highest) ? raised : (from)(highest)); \
        return raised < (from)(bound) ? (to)raised : (to)(highest);           \
    }                                                                         \
    FOR_WIDTHS(SATURATE_VECTOR, from, to, mode)
#define SATURATE(...)                                             \
    SATURATE_AFTER(, , __VA_ARGS__)                               \
    SATURATE_AFTER(, _rtz, __VA_ARGS__)                           \
    SATURATE_AFTER(__builtin_elementwise_rint, _rte, __VA_ARGS__) \
    SATURATE_AFTER(__builtin_elementwise_ceil, _rtp, __VA_ARGS__) \
    SATURATE_AFTER(__builtin_elementwise_floor, _rtn, __VA_ARGS__)
#define SATURATE_FROM(real)                           \
    SATURATE(real, char, CHAR_MIN, CHAR_MAX, 0x1p7)   \
    SATURATE(real, uchar, 0, UCHAR_MAX, 0x1p8)        \
    SATURATE(real, short, SHRT_MIN, SHRT_MAX, 0x1p15) \
    SATURATE(real, ushort, 0, USHRT_MAX, 0x1p16)      \
    SATURATE(real, int, INT_MIN, INT_MAX, 0x1p31)     \
    SATURATE(real, uint, 0, UINT_MAX, 0x1p32)         \
    SATURATE(real, long, LONG_MIN, LONG_MAX, 0x1p63)  \
    SATURATE(real, ulong, 0, ULONG_MAX, 0x1p64)

SATURATE_FROM(float)
SATURATE_FROM(double)

/* libclc rounds a tiny number to 0 in every direction. */

#define STORE_HALVES(name, width, stride, real, mode, space)                         \
    BUILT_IN void name##width##mode(real##width x, size_t index, space half *halves) \
    {                                                                                \
        _Pragma("unroll") for (int i = 0; i < width; i++)                            \
            vstore_half##mode(x[i], index * (stride) + i, halves);                   \
    }
#define STORE_HALF_VECTOR(width, ...)                    \
    STORE_HALVES(vstore_half, width, width, __VA_ARGS__) \
    STORE_HALVES(vstorea_half, width, vec_step(x), __VA_ARGS__)
#define STORE_HALF_IN(space, real, mode)                                      \
    BUILT_IN void vstore_half##mode(real x, size_t index, space half *halves) \
    {                                                                         \
        ((space ushort *)halves)[index] = half_bits##mode(x);                 \
    }                                                                         \
    FOR_WIDTHS(STORE_HALF_VECTOR, real, mode, space)
#define STORE_HALF(real, mode)        \
    STORE_HALF_IN(global, real, mode) \
    STORE_HALF_IN(local, real, mode)  \
    STORE_HALF_IN(generic, real, mode)

STORE_HALF(float, _rtp)
STORE_HALF(float, _rtn)
STORE_HALF(double, _rtp)
STORE_HALF(double, _rtn)

/* The sum may fit even if a factor is LONG_MIN. */

BUILT_IN long mad_sat(long x, long y, long z)
{
    ulong product = (ulong)x * (ulong)y, low = product + (ulong)z;
    long high = mul_hi(x, y) + (low < product) - (z < 0);
    if (high == (long)low >> 63)
        return (long)low;
    return high < 0 ? LONG_MIN : LONG_MAX;
}

#define MAD_SAT_VECTOR(width, type)                                           \
    BUILT_IN type##width mad_sat(type##width x, type##width y, type##width z) \
        ELEMENTWISE(type, width, mad_sat(x[i], y[i], z[i]))
FOR_WIDTHS(MAD_SAT_VECTOR, long)

/* In a vector, true is -1. */

#define ISINF_VECTOR(width, real, truth) \
    BUILT_IN truth##width isinf(real##width x) ELEMENTWISE(truth, width, -(truth) !!__builtin_isinf(x[i]))
FOR_WIDTHS(ISINF_VECTOR, float, int)
FOR_WIDTHS(ISINF_VECTOR, double, long)

/* A vector with infinite elements points the way that those do. */

#define NORMALIZE(width, real, least_exact_sum)                                                    \
    HELPER real sum_of_squares(real##width x)                                                      \
    {                                                                                              \
        real sum = x[0] * x[0];                                                                    \
        _Pragma("unroll") for (int i = 1; i < width; i++) sum = mad(x[i], x[i], sum);              \
        return sum;                                                                                \
    }                                                                                              \
    HELPER real##width shrunk(real##width x, real largest)                                         \
        ELEMENTWISE(real, width, __builtin_isinf(x[i]) ? copysign((real)1, x[i]) : x[i] / largest) \
            BUILT_IN real##width normalize(real##width x)                                          \
    {                                                                                              \
        real sum = sum_of_squares(x);                                                              \
        if (sum < least_exact_sum || __builtin_isinf(sum)) {                                       \
            real largest = 0;                                                                      \
            _Pragma("unroll") for (int i = 0; i < width; i++) largest = fmax(largest, fabs(x[i])); \
            if (largest == 0)                                                                      \
                return x;                                                                          \
            x = shrunk(x, largest);                                                                \
            sum = sum_of_squares(x);                                                               \
        }                                                                                          \
        return x * rsqrt(sum);                                                                     \
    }
#define NORMALIZE_ALL(...)    \
    NORMALIZE(2, __VA_ARGS__) \
    NORMALIZE(3, __VA_ARGS__) \
    NORMALIZE(4, __VA_ARGS__)

NORMALIZE_ALL(float, FLT_MIN / FLT_EPSILON)
NORMALIZE_ALL(double, DBL_MIN / DBL_EPSILON)
