/* HIP's older bfloat16, which C can have too. hip_bf16.h has the newer. */
#ifndef _HIP_BFLOAT16_H_
#define _HIP_BFLOAT16_H_

#include "hip_runtime_api.h"

#ifndef __cplusplus
typedef struct {
    uint16_t data;
} hip_bfloat16;
#else
#include "../heddle-hip/cuda_bf16.h"

/* clang-format off */
struct hip_bfloat16 {
    uint16_t data;
    enum truncate_t { truncate };

    hip_bfloat16() = default;
    explicit __HEDDLE_BOTH hip_bfloat16(float __f) : data(__bfloat16_as_ushort(__float2bfloat16(__f))) {}
    explicit __HEDDLE_BOTH hip_bfloat16(float __f, truncate_t) : data(__bfloat16_as_ushort(__float2bfloat16_rz(__f))) {}
    __HEDDLE_RETURNS(, operator float, () const, __heddle::bfloat16_format::widen(data))
    __HEDDLE_RETURNS(hip_bfloat16 &, operator=, (float __f), *this = hip_bfloat16(__f))
    static __HEDDLE_RETURNS(hip_bfloat16, round_to_bfloat16, (float __f), hip_bfloat16(__f))
    static __HEDDLE_RETURNS(hip_bfloat16, round_to_bfloat16, (float __f, truncate_t), hip_bfloat16(__f, truncate))
};

#define __HEDDLE_OLD_OPERATOR(sign)                                                                                     \
    __HEDDLE_RETURNS(hip_bfloat16, operator sign, (hip_bfloat16 __a, hip_bfloat16 __b), hip_bfloat16((float)__a sign(float) __b)) \
    __HEDDLE_RETURNS(hip_bfloat16 &, operator sign##=, (hip_bfloat16 &__a, hip_bfloat16 __b), __a = __a sign __b)

__HEDDLE_OLD_OPERATOR(+)
__HEDDLE_OLD_OPERATOR(-)
__HEDDLE_OLD_OPERATOR(*)
__HEDDLE_OLD_OPERATOR(/)
__HEDDLE_RETURNS(hip_bfloat16, operator-, (hip_bfloat16 __a), hip_bfloat16(-(float)__a))
/* clang-format on */
#endif

#endif
