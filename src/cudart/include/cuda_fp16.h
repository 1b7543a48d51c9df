/* Floats of 16 bits, with 5 in the exponent, alone and in pairs. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include "vector_types.h"
#ifdef __CUDA__
#include "cuda_runtime.h"
#endif

typedef struct __align__(2) __half_raw {
    unsigned short x;
} __half_raw;

typedef struct __align__(4) __half2_raw {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__
#define __HEDDLE_NAME(before, after) before##half##after
#define __HEDDLE_ONE __half
#define __HEDDLE_ONE_RAW __half_raw
#define __HEDDLE_PAIR __half2
#define __HEDDLE_PAIR_RAW __half2_raw
#define __HEDDLE_OTHER __nv_bfloat16
#define __HEDDLE_FORMAT __heddle::half_format
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __HEDDLE_HAS_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __HEDDLE_HAS_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __HEDDLE_HAS_PAIR_OPERATORS
#endif

extern "C++" {
struct __nv_bfloat16;

#include "heddle/narrowing.h"
#include "heddle/sixteen_bits.h"

__HEDDLE_BOTH __half2 __half2half2(__half __a)
{
    return __half2(__a, __a);
}
}

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
