// Intrinsics for memory, addresses and bits, beyond those that OpenMP's device code has too.
#ifndef __HEDDLE_CUDA_INTRINSICS_H
#define __HEDDLE_CUDA_INTRINSICS_H

#include "math.h"

extern "C" __device__ char *__heddle_shared_start() __attribute__((__const__));

namespace __heddle
{

template <class _Type> struct identity {
    typedef _Type type;
};

template <size_t _Bytes> struct unsigned_of : identity<unsigned long long> {
};
template <> struct unsigned_of<1> : identity<unsigned char> {
};
template <> struct unsigned_of<2> : identity<unsigned short> {
};
template <> struct unsigned_of<4> : identity<unsigned> {
};

template <class _Type> __HEDDLE_DEVICE _Type load_afresh(const _Type *__address)
{
    typedef typename unsigned_of<alignof(_Type)>::type __unit;
    struct {
        __unit unit[sizeof(_Type) / sizeof(__unit)];
    } __copy;
#pragma unroll
    for (size_t __i = 0; __i < sizeof(_Type) / sizeof(__unit); __i++)
        __copy.unit[__i] = ((const volatile __unit *)__address)[__i];
    return __builtin_bit_cast(_Type, __copy);
}

} // namespace __heddle

// A CPU has no use for the hints. But a load that passes the first cache by may be waiting for another block.
#define __HEDDLE_LOAD(name, value)                                            \
    template <class _Type> __HEDDLE_DEVICE _Type name(const _Type *__address) \
    {                                                                         \
        return value;                                                         \
    }
#define __HEDDLE_STORE(name)                                                                      \
    template <class _Type>                                                                        \
    __HEDDLE_DEVICE void name(_Type *__address, typename __heddle::identity<_Type>::type __value) \
    {                                                                                             \
        *__address = __value;                                                                     \
    }
#define __HEDDLE_SPACE(name)                                                                      \
    __HEDDLE_INSTRUCTION(size_t, __cvta_generic_to_##name, (const void *__p), return (size_t)__p) \
    __HEDDLE_INSTRUCTION(void *, __cvta_##name##_to_generic, (size_t __address), return (void *)__address)

// clang-format off
__HEDDLE_LOAD(__ldg, *__address)
__HEDDLE_LOAD(__ldca, *__address)
__HEDDLE_LOAD(__ldcs, *__address)
__HEDDLE_LOAD(__ldlu, *__address)
__HEDDLE_LOAD(__ldcg, __heddle::load_afresh(__address))
__HEDDLE_LOAD(__ldcv, __heddle::load_afresh(__address))
__HEDDLE_STORE(__stwb)
__HEDDLE_STORE(__stcg)
__HEDDLE_STORE(__stcs)
__HEDDLE_STORE(__stwt)

// An address in shared memory is an offset, and so fits in 32 bits.
__HEDDLE_INSTRUCTION(size_t, __cvta_generic_to_shared, (const void *__p),
                     return (size_t)__p - (size_t)__heddle_shared_start())
__HEDDLE_INSTRUCTION(void *, __cvta_shared_to_generic, (size_t __offset), return __heddle_shared_start() + __offset)
__HEDDLE_SPACE(global)
__HEDDLE_SPACE(constant)
__HEDDLE_SPACE(local)
__HEDDLE_INSTRUCTION(unsigned, __isShared, (const void *__p), return __nvvm_isspacep_shared(__p))
__HEDDLE_INSTRUCTION(unsigned, __isLocal, (const void *__p), return __nvvm_isspacep_local(__p))
__HEDDLE_INSTRUCTION(unsigned, __isGlobal, (const void *__p), return __nvvm_isspacep_global(__p))
__HEDDLE_INSTRUCTION(unsigned, __isConstant, (const void *), return 0)
__HEDDLE_INSTRUCTION(unsigned, __isGridConstant, (const void *), return 0)

__HEDDLE_INSTRUCTION(void, __nanosleep, (unsigned __nanoseconds), __nvvm_nanosleep(__nanoseconds))
__HEDDLE_INSTRUCTION(void, __brkpt, (), __builtin_debugtrap())
__HEDDLE_INSTRUCTION(void, __prof_trigger, (int), return)
__HEDDLE_INSTRUCTION(void, __barrier_sync, (unsigned __id), __nvvm_barrier_sync(__id))
__HEDDLE_INSTRUCTION(void, __barrier_sync_count, (unsigned __id, unsigned __threads),
                     __nvvm_barrier_sync_cnt(__id, __threads))

__HEDDLE_INSTRUCTION(unsigned, __funnelshift_l, (unsigned __low, unsigned __high, unsigned __shift),
                     return __builtin_elementwise_fshl(__high, __low, __shift))
__HEDDLE_INSTRUCTION(unsigned, __funnelshift_r, (unsigned __low, unsigned __high, unsigned __shift),
                     return __builtin_elementwise_fshr(__high, __low, __shift))
__HEDDLE_INSTRUCTION(unsigned, __funnelshift_lc, (unsigned __low, unsigned __high, unsigned __shift),
                     return __shift < 32 ? __funnelshift_l(__low, __high, __shift) : __low)
__HEDDLE_INSTRUCTION(unsigned, __funnelshift_rc, (unsigned __low, unsigned __high, unsigned __shift),
                     return __shift < 32 ? __funnelshift_r(__low, __high, __shift) : __high)
__HEDDLE_INTRINSIC(unsigned, fns, (unsigned, unsigned, int))
// clang-format on

#endif
