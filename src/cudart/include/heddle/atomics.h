// Atomic updates. As on a GPU they are relaxed: only a fence orders them with other accesses.
#ifndef __HEDDLE_ATOMICS_H
#define __HEDDLE_ATOMICS_H

#include "../vector_types.h"

#define __HEDDLE_UPDATE(kind, name, type, operation)                       \
    kind type name(type *__address, type __value)                          \
    {                                                                      \
        return __atomic_##operation(__address, __value, __ATOMIC_RELAXED); \
    }
#define __HEDDLE_SWAPS(scope, type)                                                           \
    __HEDDLE_DEVICE type atomicCAS##scope(type *__address, type __expected, type __value)     \
    {                                                                                         \
        __atomic_compare_exchange_n(__address, &__expected, __value, false, __ATOMIC_RELAXED, \
                                    __ATOMIC_RELAXED);                                        \
        return __expected;                                                                    \
    }
#define __HEDDLE_BITWISE_AND_EXTREMES(scope, type)                      \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicMin##scope, type, fetch_min) \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicMax##scope, type, fetch_max) \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicAnd##scope, type, fetch_and) \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicOr##scope, type, fetch_or)   \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicXor##scope, type, fetch_xor)
#define __HEDDLE_INTEGER_ATOMICS(scope, type)                           \
    __HEDDLE_BITWISE_AND_EXTREMES(scope, type)                          \
    __HEDDLE_SWAPS(scope, type)                                         \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicAdd##scope, type, fetch_add) \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicExch##scope, type, exchange_n)

// A CPU's atomics all reach the whole system.
#define __HEDDLE_ATOMICS(scope)                                                                           \
    __HEDDLE_INTEGER_ATOMICS(scope, int)                                                                  \
    __HEDDLE_INTEGER_ATOMICS(scope, unsigned)                                                             \
    __HEDDLE_INTEGER_ATOMICS(scope, unsigned long long)                                                   \
    __HEDDLE_BITWISE_AND_EXTREMES(scope, long long)                                                       \
    __HEDDLE_SWAPS(scope, unsigned short)                                                                 \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicSub##scope, int, fetch_sub)                                    \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicSub##scope, unsigned, fetch_sub)                               \
    __HEDDLE_UPDATE(__HEDDLE_DEVICE, atomicAdd##scope, float, fetch_add)                                  \
    __HEDDLE_UPDATE(__HEDDLE_REPLACEABLE, atomicAdd##scope, double, fetch_add)                            \
    __HEDDLE_DEVICE float atomicExch##scope(float *__address, float __value)                              \
    {                                                                                                     \
        return __builtin_bit_cast(float, atomicExch((int *)__address, __builtin_bit_cast(int, __value))); \
    }                                                                                                     \
    __HEDDLE_DEVICE unsigned atomicInc##scope(unsigned *__address, unsigned __limit)                      \
    {                                                                                                     \
        return __scoped_atomic_fetch_uinc(__address, __limit, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);   \
    }                                                                                                     \
    __HEDDLE_DEVICE unsigned atomicDec##scope(unsigned *__address, unsigned __limit)                      \
    {                                                                                                     \
        return __scoped_atomic_fetch_udec(__address, __limit, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);   \
    }

__HEDDLE_ATOMICS()
__HEDDLE_ATOMICS(_block)
__HEDDLE_ATOMICS(_system)

// Those of CUDA 12.8, which have an order and a scope.
enum {
    __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};

enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

#define __nv_atomic_load_n(address, order, ...) __atomic_load_n(address, order)
#define __nv_atomic_load(address, result, order, ...) __atomic_load(address, result, order)
#define __nv_atomic_store_n(address, value, order, ...) __atomic_store_n(address, value, order)
#define __nv_atomic_store(address, value, order, ...) __atomic_store(address, value, order)
#define __nv_atomic_exchange_n(address, value, order, ...) __atomic_exchange_n(address, value, order)
#define __nv_atomic_exchange(address, value, result, order, ...) \
    __atomic_exchange(address, value, result, order)
#define __nv_atomic_compare_exchange_n(address, expected, value, weak, success, failure, ...) \
    __atomic_compare_exchange_n(address, expected, value, weak, success, failure)
#define __nv_atomic_compare_exchange(address, expected, value, weak, success, failure, ...) \
    __atomic_compare_exchange(address, expected, value, weak, success, failure)
#define __nv_atomic_thread_fence(order, ...) __atomic_thread_fence(order)

#define __HEDDLE_ORDERED(operation)                                                                      \
    template <class _Type, class _Value>                                                                 \
    __HEDDLE_DEVICE _Type __nv_atomic_fetch_##operation(_Type *__address, _Value __value, int __order,   \
                                                        int = 0)                                         \
    {                                                                                                    \
        return __atomic_fetch_##operation(__address, __value, __order);                                  \
    }                                                                                                    \
    template <class _Type, class _Value>                                                                 \
    __HEDDLE_DEVICE void __nv_atomic_##operation(_Type *__address, _Value __value, int __order, int = 0) \
    {                                                                                                    \
        __atomic_fetch_##operation(__address, __value, __order);                                         \
    }

__HEDDLE_ORDERED(add)
__HEDDLE_ORDERED(sub)
__HEDDLE_ORDERED(and)
__HEDDLE_ORDERED(or)
__HEDDLE_ORDERED(xor)
__HEDDLE_ORDERED(min)
__HEDDLE_ORDERED(max)

#endif
