/* The math, common and geometric functions in half precision. They compute in float and round once. */
#define REAL half
#include "../halves.clh"
#include "../real_forms.clh"

/* A definition hides clang's own declarations of the same name. */
#define UNARY(name)               \
    BUILT_IN float name(float x); \
    UNARY_AS(name, (half)name((float)x))
#define BINARY_WITH(name, second, wide)   \
    BUILT_IN float name(float x, wide y); \
    BINARY_AS(name, second, (half)name((float)x, (wide)y))
#define BINARY(name) BINARY_WITH(name, half, float)

UNARY(acos)
UNARY(acosh)
UNARY(acospi)
UNARY(asin)
UNARY(asinh)
UNARY(asinpi)
UNARY(atan)
UNARY(atanh)
UNARY(atanpi)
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
UNARY(lgamma)
UNARY(log)
UNARY(log10)
UNARY(log1p)
UNARY(log2)
UNARY(logb)
UNARY(rint)
UNARY(round)
UNARY(rsqrt)
UNARY(sin)
UNARY(sinh)
UNARY(sinpi)
UNARY(sqrt)
UNARY(tan)
UNARY(tanh)
UNARY(tanpi)
UNARY(tgamma)
UNARY(trunc)
BINARY(atan2)
BINARY(atan2pi)
BINARY(copysign)
BINARY(fdim)
BINARY(fmax)
BINARY(fmin)
BINARY(fmod)
BINARY(hypot)
BINARY(pow)
BINARY(powr)
BINARY(remainder)
BINARY_WITH(ldexp, int, int)
BINARY_WITH(pown, int, int)
BINARY_WITH(rootn, int, int)
UNARY_AS(degrees, (half)(x * (float)(180 / M_PI)))
UNARY_AS(radians, (half)(x * (float)(M_PI / 180)))
UNARY_AS(sign, __builtin_isnan(x) ? 0 : x == 0 ? x : copysign(1.0h, x))
BINARY_AS(max, half, fmax(x, y))
BINARY_AS(min, half, fmin(x, y))
BINARY_AS(maxmag, half, fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y))
BINARY_AS(minmag, half, fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y))
BINARY_AS(step, half, y < x ? 0.0h : 1.0h)
FOR_WIDTHS(WITH_SCALAR_VECTOR, fmax, half)
FOR_WIDTHS(WITH_SCALAR_VECTOR, fmin, half)
FOR_WIDTHS(WITH_SCALAR_VECTOR, max, half)
FOR_WIDTHS(WITH_SCALAR_VECTOR, min, half)
FOR_WIDTHS(WITH_SCALAR_VECTOR, ldexp, int)

HELPER half neighbour(half x, half y)
{
    if (__builtin_isunordered(x, y) || x == y)
        return x == y ? y : x + y;
    if (x == 0)
        return copysign(as_half((ushort)1), y);
    return as_half((short)(as_short(x) + ((x < y) == (x > 0) ? 1 : -1)));
}

BINARY_AS(nextafter, half, neighbour(x, y))

HELPER half smooth(float low, float high, float x)
{
    float share = fmin(fmax((x - low) / (high - low), 0.0f), 1.0f);
    return (half)(share * share * (3 - 2 * share));
}

#define TERNARY_VECTOR(width, name)                                        \
    BUILT_IN half##width name(half##width x, half##width y, half##width z) \
        EACH(half, width, name(x[i], y[i], z[i]))
#define TERNARY_AS(name, result)               \
    BUILT_IN half name(half x, half y, half z) \
    {                                          \
        return result;                         \
    }                                          \
    FOR_WIDTHS(TERNARY_VECTOR, name)

TERNARY_AS(fma, (half)round_to_odd((double)((float)x * (float)y) + (float)z))
TERNARY_AS(mad, (half)((float)x * (float)y + (float)z))
TERNARY_AS(clamp, fmin(fmax(x, y), z))
TERNARY_AS(mix, (half)(x + ((float)y - x) * z))
TERNARY_AS(smoothstep, smooth(x, y, z))

BUILT_IN int ilogb(float x);

BUILT_IN int ilogb(half x)
{
    return ilogb((float)x);
}

BUILT_IN half nan(ushort code)
{
    return as_half((ushort)(as_ushort((half)NAN) | code));
}

#define OTHER_VECTORS(width, unused)                                                                         \
    BUILT_IN half##width clamp(half##width x, half low, half high) EACH(half, width, clamp(x[i], low, high)) \
        BUILT_IN half##width mix(half##width x, half##width y, half share)                                   \
            EACH(half, width, mix(x[i], y[i], share)) BUILT_IN half##width step(half edge, half##width x)    \
                EACH(half, width, step(edge, x[i]))                                                          \
                    BUILT_IN half##width smoothstep(half low, half high, half##width x)                      \
                        EACH(half, width, smoothstep(low, high, x[i]))                                       \
                            BUILT_IN int##width ilogb(half##width x) EACH(int, width, ilogb(x[i]))           \
                                BUILT_IN half##width nan(ushort##width codes)                                \
                                    EACH(half, width, nan(codes[i]))

FOR_WIDTHS(OTHER_VECTORS, )

/* Functions with a second result. */

#define THROUGH_FLOAT(name, second, wide)           \
    BUILT_IN float name(float x, wide *place);      \
    HELPER half both_##name(half x, second *place)  \
    {                                               \
        wide other;                                 \
        half result = (half)name((float)x, &other); \
        *place = (second)other;                     \
        return result;                              \
    }                                               \
    TWO_RESULTS(name, ONE_OPERAND, second)

THROUGH_FLOAT(frexp, int, int)
THROUGH_FLOAT(lgamma_r, int, int)
THROUGH_FLOAT(modf, half, float)
THROUGH_FLOAT(sincos, half, float)

BUILT_IN float remquo(float x, float y, int *quotient);

HELPER half both_remquo(half x, half y, int *quotient)
{
    return (half)remquo((float)x, (float)y, quotient);
}

HELPER half both_fract(half x, half *whole)
{
    *whole = floor(x);
    if (!__builtin_isfinite(x) || x == 0)
        return __builtin_isinf(x) ? copysign(0.0h, x) : x;
    return fmin(x - *whole, (half)(1 - HALF_EPSILON / 2));
}

TWO_RESULTS(remquo, TWO_OPERANDS, int)
TWO_RESULTS(fract, ONE_OPERAND, half)

/* Geometry */

#define GEOMETRY(width, widen, narrow)                   \
    BUILT_IN float dot(float##width x, float##width y);  \
    BUILT_IN float##width normalize(float##width x);     \
    BUILT_IN half dot(half##width x, half##width y)      \
    {                                                    \
        return (half)dot(widen(x), widen(y));            \
    }                                                    \
    BUILT_IN half distance(half##width x, half##width y) \
    {                                                    \
        float##width way = widen(x) - widen(y);          \
        return (half)sqrt(dot(way, way));                \
    }                                                    \
    BUILT_IN half length(half##width x)                  \
    {                                                    \
        return distance(x, (half##width)0);              \
    }                                                    \
    BUILT_IN half##width normalize(half##width x)        \
    {                                                    \
        return narrow(normalize(widen(x)));              \
    }
#define CROSS(width)                                                                         \
    BUILT_IN float##width cross(float##width x, float##width y);                             \
    BUILT_IN half##width cross(half##width x, half##width y)                                 \
    {                                                                                        \
        return convert_half##width(cross(convert_float##width(x), convert_float##width(y))); \
    }

GEOMETRY(, (float), (half))
GEOMETRY(2, convert_float2, convert_half2)
GEOMETRY(3, convert_float3, convert_half3)
GEOMETRY(4, convert_float4, convert_half4)
CROSS(3)
CROSS(4)
