/* Floats of 8 bits: CUDA's, and the two of AMD's gfx942. */
#ifndef _HIP_INCLUDE_HIP_HIP_FP8_H_
#define _HIP_INCLUDE_HIP_HIP_FP8_H_

#include "../heddle-hip/cuda_fp8.h"

#define HIP_FP8_TYPE_OCP 1
#define HIP_FP8_TYPE_FNUZ 1

#ifdef __cplusplus
/* clang-format off */
__HEDDLE_STORED_TYPES(__hip_fp8, e4m3_fnuz, __heddle::fp8_codec<__HIP_E4M3_FNUZ>)
__HEDDLE_STORED_TYPES(__hip_fp8, e5m2_fnuz, __heddle::fp8_codec<__HIP_E5M2_FNUZ>)
/* clang-format on */
#endif

#endif
