/* Floats of 8 bits, alone, in pairs and in fours. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
/* The last two are HIP's. Their exponents have a bias that is 1 higher, and their only NaN is in place of -0.
 */
typedef enum __nv_fp8_interpretation_t {
    __NV_E4M3,
    __NV_E5M2,
    __NV_E4M3_FNUZ,
    __NV_E5M2_FNUZ
} __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__
#include "heddle/storage_floats.h"

/* E4M3 has no infinity, and one NaN of each sign. */
__HEDDLE_BOTH __nv_fp8_storage_t __nv_cvt_float_to_fp8(float __x, __nv_saturation_t __saturation,
                                                       __nv_fp8_interpretation_t __kind)
{
    if (__kind >= __NV_E4M3_FNUZ) {
        const unsigned __size = __kind == __NV_E4M3_FNUZ
                                    ? __heddle::format<4, 3>::round_magnitude(2 * __x, true, false)
                                    : __heddle::format<5, 2>::round_magnitude(2 * __x, true, false);
        if (!(fabsf(__x) < INFINITY) || (__size > 0x7f && __saturation == __NV_NOSAT))
            return 0x80;
        return (__nv_fp8_storage_t)(__size ? __heddle::format<4, 3>::sign_of(__x) |
                                                 (__size < 0x7f ? __size : 0x7f)
                                           : 0);
    }
    const unsigned __nan = 0x7f, __largest = __kind == __NV_E4M3 ? 0x7e : 0x7b;
    const unsigned __most = __largest + (__saturation == __NV_NOSAT);
    const unsigned __rounded = __kind == __NV_E4M3
                                   ? __heddle::format<4, 3>::round_magnitude(__x, true, false)
                                   : __heddle::format<5, 2>::round_magnitude(__x, true, false);
    return (__nv_fp8_storage_t)(__x != __x ? __nan
                                           : __heddle::format<4, 3>::sign_of(__x) |
                                                 (__rounded < __most ? __rounded : __most));
}

/* E8M0 is a power of two from 2^-127 to 2^127, or a NaN. The sign is dropped. */
__HEDDLE_BOTH __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float __x, __nv_saturation_t __saturation,
                                                        cudaRoundMode __mode)
{
    const unsigned __bits = __heddle::bits_as<unsigned>(__x) & 0x7fffffff, __least = 1U << 22;
    const unsigned __rounded =
        (__bits + (__mode == cudaRoundPosInf && __bits > __least ? 0x7fffff : 0)) >> 23;
    return (__nv_fp8_storage_t)(__x != __x
                                    ? 0xff
                                    : __rounded - (__rounded == 0xff && __saturation == __NV_SATFINITE));
}

namespace __heddle
{

__HEDDLE_BOTH float widen_fp8(unsigned __bits, __nv_fp8_interpretation_t __kind)
{
    if (__kind >= __NV_E4M3_FNUZ)
        return (__bits & 0xff) == 0x80 ? NAN
                                       : (__kind == __NV_E4M3_FNUZ ? format<4, 3>::widen_finite(__bits)
                                                                   : format<5, 2>::widen_finite(__bits)) /
                                             2;
    if (__kind == __NV_E5M2)
        return half_format::widen((__bits & 0xff) << 8);
    return (__bits & 0x7f) == 0x7f ? NAN : format<4, 3>::widen_finite(__bits);
}

/* clang-format off */
template <__nv_fp8_interpretation_t _Kind> struct fp8_codec {
    enum { stride = 8 };
    static __HEDDLE_RETURNS(unsigned, narrow, (float __x), __nv_cvt_float_to_fp8(__x, __NV_SATFINITE, _Kind))
    static __HEDDLE_RETURNS(float, widen, (unsigned __bits), widen_fp8(__bits, _Kind))
};

struct e8m0_codec {
    enum { stride = 8 };
    static __HEDDLE_RETURNS(unsigned, narrow, (float __x), __nv_cvt_float_to_e8m0(__x, __NV_SATFINITE, cudaRoundPosInf))
    static __HEDDLE_RETURNS(float, widen, (unsigned char __bits),
                            __bits == 0xff ? NAN : bits_as<float>(__bits ? (unsigned)__bits << 23 : 1U << 22))
};

} // namespace __heddle

__HEDDLE_NARROWINGS(fp8, 8, __nv_saturation_t __b, __nv_fp8_interpretation_t __c)
__HEDDLE_WIDENINGS(fp8, 8, __nv_fp8_interpretation_t, __heddle::widen_fp8)
__HEDDLE_STORED_TYPES(__nv_fp8, e4m3, __heddle::fp8_codec<__NV_E4M3>)
__HEDDLE_STORED_TYPES(__nv_fp8, e5m2, __heddle::fp8_codec<__NV_E5M2>)

__HEDDLE_NARROWINGS(e8m0, 8, __nv_saturation_t __b, cudaRoundMode __c)
__HEDDLE_RETURNS(__nv_fp8x2_storage_t, __nv_cvt_bfloat162raw_to_e8m0x2, (__nv_bfloat162_raw __a, __nv_saturation_t __b, cudaRoundMode __c),
                 __nv_cvt_bfloat16raw2_to_e8m0x2(__a, __b, __c))
__HEDDLE_RETURNS(__nv_bfloat16_raw, __nv_cvt_e8m0_to_bf16raw, (__nv_fp8_storage_t __a), __float2bfloat16(__heddle::e8m0_codec::widen(__a)))
__HEDDLE_RETURNS(__nv_bfloat162_raw, __nv_cvt_e8m0x2_to_bf162raw, (__nv_fp8x2_storage_t __a),
                 __floats2bfloat162_rn(__heddle::e8m0_codec::widen(__a), __heddle::e8m0_codec::widen(__a >> 8)))
__HEDDLE_STORED_TYPES(__nv_fp8, e8m0, __heddle::e8m0_codec)
/* clang-format on */
#endif

#endif
