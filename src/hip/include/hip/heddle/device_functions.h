// The functions that HIP's kernels have and CUDA's lack.
#ifndef __HEDDLE_HIP_DEVICE_FUNCTIONS_H
#define __HEDDLE_HIP_DEVICE_FUNCTIONS_H

#include "../hip_runtime_api.h"

#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

#ifdef __HIP_DEVICE_COMPILE__
#define __HEDDLE_HAS 1
#else
#define __HEDDLE_HAS 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ __HEDDLE_HAS
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ __HEDDLE_HAS
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ __HEDDLE_HAS
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ __HEDDLE_HAS
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ __HEDDLE_HAS
#define __HIP_ARCH_HAS_DOUBLES__ __HEDDLE_HAS
#define __HIP_ARCH_HAS_WARP_VOTE__ __HEDDLE_HAS
#define __HIP_ARCH_HAS_WARP_BALLOT__ __HEDDLE_HAS
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ __HEDDLE_HAS

extern "C" {
__device__ size_t __ockl_get_local_id(unsigned), __ockl_get_local_size(unsigned),
    __ockl_get_enqueued_local_size(unsigned);
__device__ size_t __ockl_get_group_id(unsigned), __ockl_get_num_groups(unsigned),
    __ockl_get_global_id(unsigned);
__device__ size_t __ockl_get_global_size(unsigned), __ockl_get_global_offset(unsigned);
__device__ size_t __ockl_get_global_linear_id(), __ockl_get_local_linear_id();
__device__ unsigned __ockl_get_work_dim();
}

static __HEDDLE_DEVICE __attribute__((__noreturn__)) void abort()
{
    __builtin_trap();
}

#define __HEDDLE_SUM(name, type)                                  \
    __HEDDLE_REPLACEABLE type name(type *__address, type __value) \
    {                                                             \
        return atomicAdd(__address, __value);                     \
    }
#define __HEDDLE_REAL_ATOMICS(scope, type, bits)                                                           \
    __HEDDLE_UPDATE(__HEDDLE_REPLACEABLE, atomicSub##scope, type, fetch_sub)                               \
    __HEDDLE_UPDATE(__HEDDLE_REPLACEABLE, atomicMin##scope, type, fetch_min)                               \
    __HEDDLE_UPDATE(__HEDDLE_REPLACEABLE, atomicMax##scope, type, fetch_max)                               \
    __HEDDLE_REPLACEABLE type atomicCAS##scope(type *__address, type __expected, type __value)             \
    {                                                                                                      \
        return __builtin_bit_cast(type, atomicCAS((bits *)__address, __builtin_bit_cast(bits, __expected), \
                                                  __builtin_bit_cast(bits, __value)));                     \
    }
#define __HEDDLE_MORE_ATOMICS(scope)                                                                     \
    __HEDDLE_INTEGER_ATOMICS(scope, unsigned long)                                                       \
    __HEDDLE_UPDATE(__HEDDLE_REPLACEABLE, atomicSub##scope, unsigned long, fetch_sub)                    \
    __HEDDLE_UPDATE(__HEDDLE_REPLACEABLE, atomicSub##scope, unsigned long long, fetch_sub)               \
    __HEDDLE_REAL_ATOMICS(scope, float, unsigned)                                                        \
    __HEDDLE_REAL_ATOMICS(scope, double, unsigned long long)                                             \
    __HEDDLE_REPLACEABLE double atomicExch##scope(double *__address, double __value)                     \
    {                                                                                                    \
        return __builtin_bit_cast(                                                                       \
            double, atomicExch((unsigned long *)__address, __builtin_bit_cast(unsigned long, __value))); \
    }
#define __HEDDLE_FIELDS(bits, type)                                                                       \
    __HEDDLE_BUILT_IN(type, __bitextract_u##bits, (type __x, unsigned __offset, unsigned __width),        \
                      __x >> __offset % bits & (((type)1 << __width % bits) - 1))                         \
    __HEDDLE_DEVICE type __bitinsert_u##bits(type __x, type __field, unsigned __offset, unsigned __width) \
    {                                                                                                     \
        const type __mask = (((type)1 << __width % bits) - 1) << __offset % bits;                         \
        return (__x & ~__mask) | (__field << __offset % bits & __mask);                                   \
    }

// clang-format off
__HEDDLE_MORE_ATOMICS()
__HEDDLE_MORE_ATOMICS(_system)
__HEDDLE_SUM(safeAtomicAdd, float)
__HEDDLE_SUM(safeAtomicAdd, double)
__HEDDLE_SUM(atomicAddNoRet, float)
template <class _Type> __HEDDLE_BUILT_IN(_Type, unsafeAtomicAdd, (_Type *__address, typename __heddle::identity<_Type>::type __value),
                                         atomicAdd(__address, __value))
__HEDDLE_FIELDS(32, unsigned)
__HEDDLE_FIELDS(64, unsigned long long)

__HEDDLE_BUILT_IN(unsigned, __lane_id, (), __heddle_warp::lane())
__HEDDLE_BUILT_IN(unsigned long long, __lanemask_eq, (), 1ULL << __lane_id())
__HEDDLE_BUILT_IN(unsigned long long, __lanemask_lt, (), __lanemask_eq() - 1)
__HEDDLE_BUILT_IN(unsigned long long, __lanemask_gt, (), ~(2 * __lanemask_eq() - 1) & ~0ULL >> (64 - warpSize))
__HEDDLE_BUILT_IN(unsigned long long, __ballot64, (int __vote), __ballot(__vote))
template <class _Type> __HEDDLE_BUILT_IN(unsigned long long, __match_any, (_Type __value), __heddle::match(__activemask(), __value))
template <class _Type> __HEDDLE_BUILT_IN(unsigned long long, __match_all, (_Type __value, int *__are_equal),
                                         __match_all_sync(__activemask(), __value, __are_equal))
__HEDDLE_BUILT_IN(long long, wall_clock64, (), clock64())
__HEDDLE_BUILT_IN(long long, __clock64, (), clock64())
// clang-format on

#endif
