/* Floats of 16 bits, with 8 in the exponent, alone and in pairs. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw {
    unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) __nv_bfloat162_raw {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__
#define __HEDDLE_NAME(before, after) before##bfloat16##after
#define __HEDDLE_ONE __nv_bfloat16
#define __HEDDLE_ONE_RAW __nv_bfloat16_raw
#define __HEDDLE_PAIR __nv_bfloat162
#define __HEDDLE_PAIR_RAW __nv_bfloat162_raw
#define __HEDDLE_OTHER __half
#define __HEDDLE_FORMAT __heddle::bfloat16_format
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __HEDDLE_HAS_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __HEDDLE_HAS_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __HEDDLE_HAS_PAIR_OPERATORS
#endif

extern "C++" {
#include "heddle/narrowing.h"
#include "heddle/sixteen_bits.h"

#ifndef __CUDA_NO_HALF_CONVERSIONS__
__HEDDLE_BOTH __half::__half(__nv_bfloat16 __other) : __half(__bfloat162float(__other)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__HEDDLE_BOTH __nv_bfloat16::__nv_bfloat16(__half __other) : __nv_bfloat16(__half2float(__other)) {}
#endif

__HEDDLE_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 __a)
{
    return __nv_bfloat162(__a, __a);
}
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
