/* Floats of 8 bits, alone, in pairs and in fours. They are for storage, and have no arithmetic. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

/* E4M3 has no infinity, and one NaN of each sign. */
__HEDDLE_BOTH __nv_fp8_storage_t __nv_cvt_float_to_fp8(float __x, __nv_saturation_t __saturation,
                                                       __nv_fp8_interpretation_t __kind)
{
    const unsigned __nan = 0x7f, __largest = __kind == __NV_E4M3 ? 0x7e : 0x7b;
    const unsigned __most = __largest + (__saturation == __NV_NOSAT);
    const unsigned __rounded = __kind == __NV_E4M3
                                   ? __heddle::format<4, 3>::round_magnitude(__x, true, false)
                                   : __heddle::format<5, 2>::round_magnitude(__x, true, false);
    return (__nv_fp8_storage_t)(__x != __x ? __nan
                                           : __heddle::format<4, 3>::sign_of(__x) |
                                                 (__rounded < __most ? __rounded : __most));
}

namespace __heddle
{

__HEDDLE_BOTH float widen_fp8(unsigned __bits, __nv_fp8_interpretation_t __kind)
{
    if (__kind == __NV_E5M2)
        return half_format::widen((__bits & 0xff) << 8);
    return (__bits & 0x7f) == 0x7f ? NAN : format<4, 3>::widen_finite(__bits);
}

} // namespace __heddle

#define __HEDDLE_TO_FP8(name, one, pair_name, pair, widen)                                        \
    __HEDDLE_RETURNS(__nv_fp8_storage_t, __nv_cvt_##name##_to_fp8,                                \
                     (one __a, __nv_saturation_t __saturation, __nv_fp8_interpretation_t __kind), \
                     __nv_cvt_float_to_fp8(widen(__a), __saturation, __kind))                     \
    __HEDDLE_TO_FP8X2(pair_name, pair, __nv_cvt_##name##_to_fp8, one)
#define __HEDDLE_TO_FP8X2(name, pair, convert, one)                                                \
    __HEDDLE_RETURNS(__nv_fp8x2_storage_t, __nv_cvt_##name##_to_fp8x2,                             \
                     (pair __a, __nv_saturation_t __saturation, __nv_fp8_interpretation_t __kind), \
                     (__nv_fp8x2_storage_t)(convert(one{__a.x}, __saturation, __kind) |            \
                                            convert(one{__a.y}, __saturation, __kind) << 8))

#define __HEDDLE_FP8_FROM(type, from, ...) \
    explicit __HEDDLE_BOTH type(from __a) : __x(__VA_ARGS__) {}
#define __HEDDLE_FP8_TO(type, ...) explicit __HEDDLE_RETURNS(, operator type, () const, __VA_ARGS__)
#define __HEDDLE_FP8_AND_INTEGER(type, kind, integer, wide)                                           \
    __HEDDLE_FP8_FROM(type, integer,                                                                  \
                      __nv_cvt_float_to_fp8(__heddle::to_odd_float((wide)__a), __NV_SATFINITE, kind)) \
    __HEDDLE_FP8_TO(integer, __heddle::to_integer<integer>((float)*this, __heddle::round_rz))
#define __HEDDLE_FP8_OF_TWO(four, two, pair)                    \
    explicit __HEDDLE_BOTH four(pair __low, pair __high)        \
        : __x(two(__low).__x | (unsigned)two(__high).__x << 16) \
    {                                                           \
    }

/* clang-format off */
#define __HEDDLE_FP8_TYPES(one, two, four, kind)                                                        \
    struct one {                                                                                        \
        __nv_fp8_storage_t __x;                                                                         \
        one() = default;                                                                                \
        __HEDDLE_FP8_FROM(one, float, __nv_cvt_float_to_fp8(__a, __NV_SATFINITE, kind))                 \
        __HEDDLE_FP8_FROM(one, double, __nv_cvt_double_to_fp8(__a, __NV_SATFINITE, kind))               \
        __HEDDLE_FP8_FROM(one, __half, __nv_cvt_halfraw_to_fp8(__a, __NV_SATFINITE, kind))              \
        __HEDDLE_FP8_FROM(one, __nv_bfloat16, __nv_cvt_bfloat16raw_to_fp8(__a, __NV_SATFINITE, kind))   \
        __HEDDLE_FP8_TO(float, __heddle::widen_fp8(__x, kind))                                          \
        __HEDDLE_FP8_TO(double, (float)*this)                                                           \
        __HEDDLE_FP8_TO(__half, __float2half((float)*this))                                             \
        __HEDDLE_FP8_TO(__nv_bfloat16, __float2bfloat16((float)*this))                                  \
        __HEDDLE_FP8_TO(bool, (__x & 0x7f) != 0)                                                        \
        __HEDDLE_FP8_TO(char, __heddle::to_integer<char>((float)*this, __heddle::round_rz))             \
        __HEDDLE_FP8_AND_INTEGER(one, kind, signed char, double)                                        \
        __HEDDLE_FP8_AND_INTEGER(one, kind, unsigned char, double)                                      \
        __HEDDLE_FP8_AND_INTEGER(one, kind, short, double)                                              \
        __HEDDLE_FP8_AND_INTEGER(one, kind, unsigned short, double)                                     \
        __HEDDLE_FP8_AND_INTEGER(one, kind, int, double)                                                \
        __HEDDLE_FP8_AND_INTEGER(one, kind, unsigned, double)                                           \
        __HEDDLE_FP8_AND_INTEGER(one, kind, long, long long)                                            \
        __HEDDLE_FP8_AND_INTEGER(one, kind, unsigned long, unsigned long long)                          \
        __HEDDLE_FP8_AND_INTEGER(one, kind, long long, long long)                                       \
        __HEDDLE_FP8_AND_INTEGER(one, kind, unsigned long long, unsigned long long)                     \
    };                                                                                                  \
    struct two {                                                                                        \
        __nv_fp8x2_storage_t __x;                                                                       \
        two() = default;                                                                                \
        __HEDDLE_FP8_FROM(two, float2, __nv_cvt_float2_to_fp8x2(__a, __NV_SATFINITE, kind))             \
        __HEDDLE_FP8_FROM(two, double2, __nv_cvt_double2_to_fp8x2(__a, __NV_SATFINITE, kind))           \
        __HEDDLE_FP8_FROM(two, __half2, __nv_cvt_halfraw2_to_fp8x2(__a, __NV_SATFINITE, kind))          \
        __HEDDLE_FP8_FROM(two, __nv_bfloat162, __nv_cvt_bfloat16raw2_to_fp8x2(__a, __NV_SATFINITE, kind)) \
        __HEDDLE_FP8_TO(float2, float2{__heddle::widen_fp8(__x, kind), __heddle::widen_fp8(__x >> 8, kind)}) \
        __HEDDLE_FP8_TO(__half2, __float22half2_rn((float2)*this))                                      \
    };                                                                                                  \
    struct four {                                                                                       \
        __nv_fp8x4_storage_t __x;                                                                       \
        four() = default;                                                                               \
        __HEDDLE_FP8_OF_TWO(four, two, __half2)                                                         \
        __HEDDLE_FP8_OF_TWO(four, two, __nv_bfloat162)                                                  \
        __HEDDLE_FP8_FROM(four, float4, two(float2{__a.x, __a.y}).__x | (unsigned)two(float2{__a.z, __a.w}).__x << 16) \
        __HEDDLE_FP8_FROM(four, double4, two(double2{__a.x, __a.y}).__x | (unsigned)two(double2{__a.z, __a.w}).__x << 16) \
        __HEDDLE_FP8_TO(float4, float4{__heddle::widen_fp8(__x, kind), __heddle::widen_fp8(__x >> 8, kind), \
                                       __heddle::widen_fp8(__x >> 16, kind), __heddle::widen_fp8(__x >> 24, kind)}) \
    };

__HEDDLE_TO_FP8X2(float2, float2, __nv_cvt_float_to_fp8, float)
__HEDDLE_TO_FP8(double, double, double2, double2, __heddle::to_odd_float)
__HEDDLE_TO_FP8(halfraw, __half_raw, halfraw2, __half2_raw, __half2float)
__HEDDLE_TO_FP8(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw, __bfloat162float)
__HEDDLE_RETURNS(__half_raw, __nv_cvt_fp8_to_halfraw, (__nv_fp8_storage_t __a, __nv_fp8_interpretation_t __kind),
                 __float2half(__heddle::widen_fp8(__a, __kind)))
__HEDDLE_RETURNS(__half2_raw, __nv_cvt_fp8x2_to_halfraw2, (__nv_fp8x2_storage_t __a, __nv_fp8_interpretation_t __kind),
                 __floats2half2_rn(__heddle::widen_fp8(__a, __kind), __heddle::widen_fp8(__a >> 8, __kind)))

__HEDDLE_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__HEDDLE_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)
/* clang-format on */
#endif

#endif
