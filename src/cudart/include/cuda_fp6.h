/* Floats of 6 bits, each in a byte: alone, in pairs and in fours. */
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__

#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP6_TYPES_EXIST__

/* clang-format off */
__HEDDLE_RETURNS(__nv_fp6_storage_t, __nv_cvt_float_to_fp6, (float __x, __nv_fp6_interpretation_t __kind, cudaRoundMode __mode),
                 __kind == __NV_E2M3 ? __heddle::finite_codec<2, 3>::narrow(__x, __mode) : __heddle::finite_codec<3, 2>::narrow(__x, __mode))
__HEDDLE_RETURNS(float, __heddle_widen_fp6, (unsigned __bits, __nv_fp6_interpretation_t __kind),
                 __kind == __NV_E2M3 ? __heddle::finite_codec<2, 3>::widen(__bits) : __heddle::finite_codec<3, 2>::widen(__bits))
__HEDDLE_NARROWINGS(fp6, 8, __nv_fp6_interpretation_t __b, cudaRoundMode __c)
__HEDDLE_WIDENINGS(fp6, 8, __nv_fp6_interpretation_t, __heddle_widen_fp6)
__HEDDLE_STORED_TYPES(__nv_fp6, e2m3, __heddle::finite_codec<2, 3>)
__HEDDLE_STORED_TYPES(__nv_fp6, e3m2, __heddle::finite_codec<3, 2>)
/* clang-format on */
#endif

#endif
