/* Conversions from and to half, by way of float. */
#include "../halves.clh"

#define FOR_MODES(define, ...)                                                                          \
    define(, __VA_ARGS__) define(_rte, __VA_ARGS__) define(_rtz, __VA_ARGS__) define(_rtp, __VA_ARGS__) \
        define(_rtn, __VA_ARGS__)
#define CONVERSION_VECTOR(width, mode, to, from)                \
    BUILT_IN to##width convert_##to##width##mode(from##width x) \
        ELEMENTWISE(to, width, convert_##to##mode(x[i]))
#define CONVERSION(mode, to, from, result) \
    BUILT_IN to convert_##to##mode(from x) \
    {                                      \
        return result;                     \
    }                                      \
    FOR_WIDTHS(CONVERSION_VECTOR, mode, to, from)

#define NARROW(x) (half)(x)
#define NARROW_rte(x) (half)(x)
#define NARROW_rtp(x) as_half(half_bits_rtp(x))
#define NARROW_rtn(x) as_half(half_bits_rtn(x))
#define NARROW_rtz(x) (__builtin_signbit(x) ? NARROW_rtp(x) : NARROW_rtn(x))

#define ROUND
#define ROUND_rtz
#define ROUND_rte __builtin_elementwise_rint
#define ROUND_rtp __builtin_elementwise_ceil
#define ROUND_rtn __builtin_elementwise_floor

/* An integer that is inexact as a float is far past every half. */
#define WITH_INTEGER(mode, type, least, greatest)             \
    CONVERSION(mode, half, type, NARROW##mode((float)x))      \
    CONVERSION(mode, type, half, (type)ROUND##mode((float)x)) \
    CONVERSION(_sat##mode, type, half, saturate_##type(ROUND##mode((float)x)))
#define WITH_INTEGERS(type, least, greatest)               \
    HELPER type saturate_##type(float x)                   \
    {                                                      \
        if (x <= (float)(least) || x >= (float)(greatest)) \
            return x > 0 ? greatest : least;               \
        return __builtin_isnan(x) ? 0 : (type)x;           \
    }                                                      \
    FOR_MODES(WITH_INTEGER, type, least, greatest)

WITH_INTEGERS(char, CHAR_MIN, CHAR_MAX)
WITH_INTEGERS(uchar, 0, UCHAR_MAX)
WITH_INTEGERS(short, SHRT_MIN, SHRT_MAX)
WITH_INTEGERS(ushort, 0, USHRT_MAX)
WITH_INTEGERS(int, INT_MIN, INT_MAX)
WITH_INTEGERS(uint, 0, UINT_MAX)
WITH_INTEGERS(long, LONG_MIN, LONG_MAX)
WITH_INTEGERS(ulong, 0, ULONG_MAX)

#define WITH_REALS(mode, unused)                                  \
    CONVERSION(mode, half, half, x)                               \
    CONVERSION(mode, half, float, NARROW##mode(x))                \
    CONVERSION(mode, half, double, NARROW##mode(round_to_odd(x))) \
    CONVERSION(mode, float, half, x)                              \
    CONVERSION(mode, double, half, (float)x)

FOR_MODES(WITH_REALS, )
