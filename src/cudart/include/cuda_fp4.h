/* Floats of 4 bits, alone, in pairs and in fours. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__

#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP4_TYPES_EXIST__

/* clang-format off */
__HEDDLE_RETURNS(__nv_fp4_storage_t, __nv_cvt_float_to_fp4, (float __x, __nv_fp4_interpretation_t, cudaRoundMode __mode),
                 __heddle::finite_codec<2, 1>::narrow(__x, __mode))
__HEDDLE_RETURNS(float, __heddle_widen_fp4, (unsigned __bits, __nv_fp4_interpretation_t), __heddle::finite_codec<2, 1>::widen(__bits))
__HEDDLE_NARROWINGS(fp4, 4, __nv_fp4_interpretation_t __b, cudaRoundMode __c)
__HEDDLE_WIDENINGS(fp4, 4, __nv_fp4_interpretation_t, __heddle_widen_fp4)
__HEDDLE_STORED_TYPES(__nv_fp4, e2m1, __heddle::finite_codec<2, 1>)
/* clang-format on */
#endif

#endif
