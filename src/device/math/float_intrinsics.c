/* CUDA's floating-point intrinsics. The fast ones, which -ffast-math also selects, are here the accurate
 * ones. */
#include <limits.h>
#include <stdint.h>

#define FAST(name)                  \
    float __nv_##name(float x);     \
    float __nv_fast_##name(float x) \
    {                               \
        return __nv_##name(x);      \
    }

FAST(sinf)
FAST(cosf)
FAST(tanf)
FAST(expf)
FAST(exp10f)
FAST(logf)
FAST(log2f)
FAST(log10f)

float __nv_powf(float x, float y);

float __nv_fast_powf(float x, float y)
{
    return __nv_powf(x, y);
}

void __nv_fast_sincosf(float x, float *sine, float *cosine)
{
    *sine = __nv_sinf(x);
    *cosine = __nv_cosf(x);
}

float __nv_fast_fdividef(float x, float y)
{
    return x / y;
}

float __nv_saturatef(float x)
{
    return x > 0 ? __builtin_fminf(x, 1) : 0;
}

/* Arithmetic that rounds to nearest, and is never fused with its neighbours. */
#define ARITHMETIC(type, letter)               \
    type __nv_##letter##add_rn(type x, type y) \
    {                                          \
        return x + y;                          \
    }                                          \
    type __nv_##letter##sub_rn(type x, type y) \
    {                                          \
        return x - y;                          \
    }                                          \
    type __nv_##letter##mul_rn(type x, type y) \
    {                                          \
        return x * y;                          \
    }                                          \
    type __nv_##letter##div_rn(type x, type y) \
    {                                          \
        return x / y;                          \
    }                                          \
    type __nv_##letter##rcp_rn(type x)         \
    {                                          \
        return 1 / x;                          \
    }                                          \
    type __nv_##letter##sqrt_rn(type x)        \
    {                                          \
        return __builtin_elementwise_sqrt(x);  \
    }
#define FUSED(type, name)                          \
    type __nv_##name##_rn(type x, type y, type z)  \
    {                                              \
        return __builtin_elementwise_fma(x, y, z); \
    }

ARITHMETIC(float, f)
ARITHMETIC(double, d)
FUSED(float, fmaf)
FUSED(float, fmaf_ieee)
FUSED(double, fma)

float __nv_frsqrt_rn(float x)
{
    return (float)(1 / __builtin_sqrt(x));
}

#define CONVERT(name, from, to) \
    to __nv_##name##_rn(from x) \
    {                           \
        return (to)x;           \
    }

CONVERT(double2float, double, float)
CONVERT(int2float, int, float)
CONVERT(uint2float, unsigned, float)
CONVERT(ll2float, long long, float)
CONVERT(ull2float, unsigned long long, float)
CONVERT(int2double, int, double)
CONVERT(uint2double, unsigned, double)
CONVERT(ll2double, long long, double)
CONVERT(ull2double, unsigned long long, double)

/* Conversions to integers saturate. `bound` is the power of two that lies just past `highest`. They have no
 * branch, as every cast in CUDA is one of them. */
#define TO_INTEGER(name, from, to, rounding, lowest, highest, bound, of_nan)                                 \
    to __nv_##name(from x)                                                                                   \
    {                                                                                                        \
        from whole = __builtin_elementwise_##rounding(x);                                                    \
        bool is_low = whole < (from)(lowest), is_high = whole >= (from)(bound), is_nan = __builtin_isnan(x); \
        to result = (to)((is_low | is_high | is_nan) ? 0 : whole);                                           \
        result = is_low ? (lowest) : result;                                                                 \
        result = is_high ? (highest) : result;                                                               \
        return is_nan ? (to)(of_nan) : result;                                                               \
    }
#define TO_INTEGERS(from, mode, rounding)                                                            \
    TO_INTEGER(from##2int_##mode, from, int, rounding, INT_MIN, INT_MAX, 0x1p31,                     \
               sizeof(from) == 4 ? 0 : INT_MIN)                                                      \
    TO_INTEGER(from##2uint_##mode, from, unsigned, rounding, 0, UINT_MAX, 0x1p32,                    \
               sizeof(from) == 4 ? 0 : INT_MIN)                                                      \
    TO_INTEGER(from##2ll_##mode, from, long long, rounding, LLONG_MIN, LLONG_MAX, 0x1p63, LLONG_MIN) \
    TO_INTEGER(from##2ull_##mode, from, unsigned long long, rounding, 0, ULLONG_MAX, 0x1p64, LLONG_MIN)

TO_INTEGERS(float, rn, rint)
TO_INTEGERS(float, rz, trunc)
TO_INTEGERS(float, rd, floor)
TO_INTEGERS(float, ru, ceil)
TO_INTEGERS(double, rn, rint)
TO_INTEGERS(double, rz, trunc)
TO_INTEGERS(double, rd, floor)
TO_INTEGERS(double, ru, ceil)

#define REINTERPRET(name, from, to)       \
    to __nv_##name(from x)                \
    {                                     \
        return __builtin_bit_cast(to, x); \
    }

REINTERPRET(float_as_int, float, int)
REINTERPRET(float_as_uint, float, unsigned)
REINTERPRET(int_as_float, int, float)
REINTERPRET(uint_as_float, unsigned, float)
REINTERPRET(double_as_longlong, double, unsigned long long)
REINTERPRET(longlong_as_double, long long, double)

int __nv_double2hiint(double x)
{
    return (int)(__builtin_bit_cast(uint64_t, x) >> 32);
}

int __nv_double2loint(double x)
{
    return (int)__builtin_bit_cast(uint64_t, x);
}

double __nv_hiloint2double(int high, int low)
{
    return __builtin_bit_cast(double, (uint64_t)high << 32 | (uint32_t)low);
}
