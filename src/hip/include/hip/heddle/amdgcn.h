// The commonest of clang's built-in functions for AMD's GPUs, as AMD's manuals of the instruction sets define
// them.
#ifndef __HEDDLE_HIP_AMDGCN_H
#define __HEDDLE_HIP_AMDGCN_H

#include "../hip_runtime_api.h"

namespace __heddle
{

template <class _Type> __HEDDLE_DEVICE _Type read_lane(_Type __value, int __lane)
{
    return shuffle<from_lane>(__activemask(), __value, __lane, warpSize);
}

// The lane that a data-parallel operand comes from, or -1. A row has 16 lanes.
__HEDDLE_DEVICE int source_by_pattern(int __control)
{
    const int __lane = warp::lane(), __row = __lane & -16, __place = __lane & 15, __amount = __control & 15;
    if (__control < 0x100)
        return (__lane & -4) | (__control >> 2 * (__lane & 3) & 3);
    switch (__control & ~15) {
    case 0x100:
        return __place + __amount < 16 ? __lane + __amount : -1;
    case 0x110:
        return __place >= __amount ? __lane - __amount : -1;
    case 0x120:
        return __row | ((__place - __amount) & 15);
    case 0x150:
        return __row | __amount;
    case 0x160:
        return __lane ^ __amount;
    }
    switch (__control) {
    case 0x130:
        return __lane + 1 < warpSize ? __lane + 1 : -1;
    case 0x134:
        return (__lane + 1) % warpSize;
    case 0x138:
        return __lane - 1;
    case 0x13c:
        return (__lane + warpSize - 1) % warpSize;
    case 0x140:
        return __lane ^ 15;
    case 0x141:
        return __lane ^ 7;
    case 0x142:
        return __row - 1;
    case 0x143:
        return __lane >= 32 ? 31 : -1;
    }
    __builtin_trap();
}

template <class _First, class _Second>
__HEDDLE_DEVICE int dot_of_bytes(int __a, int __b, long long __sum, bool __saturates, long long __least,
                                 long long __most)
{
    int __products = 0;
#pragma unroll
    for (int __shift = 0; __shift < 32; __shift += 8)
        __products += (_First)(__a >> __shift) * (_Second)(__b >> __shift);
    return (int)(__saturates ? min(max(__sum + __products, __least), __most) : __sum + __products);
}

} // namespace __heddle

template <class _Type>
__HEDDLE_DEVICE _Type __builtin_amdgcn_update_dpp(typename __heddle::identity<_Type>::type __old,
                                                  _Type __value, int __control, int __rows, int __banks,
                                                  bool __gives_zero)
{
    const int __lane = __heddle_warp::lane(), __source = __heddle::source_by_pattern(__control);
    const unsigned long long __active = __activemask();
    const _Type __other = __heddle::shuffle<__heddle::from_lane>(__active, __value, __source, warpSize);
    const bool __is_written = __rows >> __lane / 16 & __banks >> __lane / 4 % 4 & 1;
    const bool __has_source =
        __source >= 0 && (__heddle_warp::half_with(__active, __source) >> __source % 32 & 1);
    return !__is_written ? __old : __has_source ? __other : __gives_zero ? _Type() : __old;
}

// One form permutes within four lanes, and the other takes three masks for the lane's number within 32.
__HEDDLE_DEVICE int __builtin_amdgcn_ds_swizzle(int __value, int __pattern)
{
    const int __lane = __heddle_warp::lane();
    if (__pattern >= 0xc000)
        __builtin_trap();
    return __heddle::read_lane(
        __value, __pattern & 0x8000
                     ? __heddle::source_by_pattern(__pattern & 0xff)
                     : (__lane & 32) | ((((__lane & __pattern) | __pattern >> 5) ^ __pattern >> 10) & 31));
}

__HEDDLE_DEVICE unsigned __builtin_amdgcn_perm(unsigned __high, unsigned __low, unsigned __selectors)
{
    const unsigned long long __bytes = (unsigned long long)__high << 32 | __low;
    unsigned __result = 0;
#pragma unroll
    for (int __shift = 0; __shift < 32; __shift += 8) {
        const unsigned __selector = __selectors >> __shift & 0xff;
        const unsigned __byte = __selector < 8    ? __bytes >> 8 * __selector
                                : __selector < 12 ? -(__bytes >> (16 * (__selector - 8) + 15) & 1)
                                                  : -(__selector > 12);
        __result |= (__byte & 0xff) << __shift;
    }
    return __result;
}

#define __HEDDLE_AMDGCN(result, name, parameters, ...) \
    __HEDDLE_BUILT_IN(result, __builtin_amdgcn_##name, parameters, (__VA_ARGS__))
#define __HEDDLE_AMDGCN_AXIS(axis)                                            \
    __HEDDLE_AMDGCN(unsigned, workitem_id_##axis, (), threadIdx.axis)         \
    __HEDDLE_AMDGCN(unsigned, workgroup_id_##axis, (), blockIdx.axis)         \
    __HEDDLE_AMDGCN(unsigned short, workgroup_size_##axis, (), blockDim.axis) \
    __HEDDLE_AMDGCN(unsigned, grid_size_##axis, (), gridDim.axis *blockDim.axis)
#define __HEDDLE_SIGNED_DOT(first, second) \
    __heddle::dot_of_bytes<first char, second char>(__a, __b, __c, __clamps, INT_MIN, INT_MAX)

// clang-format off
__HEDDLE_AMDGCN_AXIS(x)
__HEDDLE_AMDGCN_AXIS(y)
__HEDDLE_AMDGCN_AXIS(z)
__HEDDLE_AMDGCN(unsigned, wavefrontsize, (), warpSize)

__HEDDLE_AMDGCN(void, s_barrier, (), __syncthreads())
__HEDDLE_AMDGCN(void, wave_barrier, (), __syncwarp())
__HEDDLE_AMDGCN(void, fence, (int __order, const char *, const char * = 0, const char * = 0), __atomic_thread_fence(__order))
__HEDDLE_AMDGCN(void, s_sleep, (int), __nanosleep(0))
// These only guide a GPU's timing.
__HEDDLE_AMDGCN(void, s_waitcnt, (int), void())
__HEDDLE_AMDGCN(void, s_setprio, (short), void())
__HEDDLE_AMDGCN(void, sched_barrier, (int), void())
__HEDDLE_AMDGCN(void, sched_group_barrier, (int, int, int), void())

__HEDDLE_AMDGCN(unsigned long long, read_exec, (), __activemask())
__HEDDLE_AMDGCN(unsigned long long, ballot_w64, (bool __vote), __ballot(__vote))
__HEDDLE_AMDGCN(unsigned, ballot_w32, (bool __vote), __ballot(__vote))
__HEDDLE_AMDGCN(unsigned, read_exec_lo, (), __activemask() & UINT_MAX)
__HEDDLE_AMDGCN(unsigned, read_exec_hi, (), __activemask() >> 32)
__HEDDLE_AMDGCN(unsigned, mbcnt_lo, (unsigned __mask, unsigned __sum), __sum + __popc(__mask & ((1ULL << __heddle_warp::lane()) - 1)))
__HEDDLE_AMDGCN(unsigned, mbcnt_hi, (unsigned __mask, unsigned __sum), __sum + __popc(__mask & ((1ULL << __heddle_warp::lane()) - 1) >> 32))
__HEDDLE_AMDGCN(int, readlane, (int __value, int __lane), __heddle::read_lane(__value, __lane))
__HEDDLE_AMDGCN(int, readfirstlane, (int __value), __heddle::read_lane(__value, __builtin_ctzll(__activemask())))
__HEDDLE_AMDGCN(int, ds_bpermute, (int __address, int __value), __heddle::read_lane(__value, __address >> 2))
template <class _Type> __HEDDLE_AMDGCN(_Type, mov_dpp, (_Type __value, int __control, int __rows, int __banks, bool __gives_zero),
                                       __builtin_amdgcn_update_dpp(_Type(), __value, __control, __rows, __banks, __gives_zero))

__HEDDLE_AMDGCN(float, rcpf, (float __x), 1 / __x)
__HEDDLE_AMDGCN(float, rsqf, (float __x), rsqrtf(__x))
__HEDDLE_AMDGCN(float, sqrtf, (float __x), sqrtf(__x))
__HEDDLE_AMDGCN(float, exp2f, (float __x), exp2f(__x))
__HEDDLE_AMDGCN(float, logf, (float __x), log2f(__x))
__HEDDLE_AMDGCN(unsigned, udot4, (unsigned __a, unsigned __b, unsigned __c, bool __clamps),
                __heddle::dot_of_bytes<unsigned char, unsigned char>(__a, __b, __c, __clamps, 0, UINT_MAX))
__HEDDLE_AMDGCN(int, sdot4, (int __a, int __b, int __c, bool __clamps), __HEDDLE_SIGNED_DOT(signed, signed))
__HEDDLE_AMDGCN(int, sudot4, (bool __is_a_signed, int __a, bool __is_b_signed, int __b, int __c, bool __clamps),
                __is_a_signed ? (__is_b_signed ? __HEDDLE_SIGNED_DOT(signed, signed) : __HEDDLE_SIGNED_DOT(signed, unsigned))
                              : (__is_b_signed ? __HEDDLE_SIGNED_DOT(unsigned, signed) : __HEDDLE_SIGNED_DOT(unsigned, unsigned)))
// clang-format on

#endif
