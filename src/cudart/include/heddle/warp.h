// The two kinds of warp, and operations on values of any type among their lanes.
#ifndef __HEDDLE_WARP_H
#define __HEDDLE_WARP_H

#include "intrinsics.h"

extern "C" {
__device__ unsigned __heddle_warp_lane() __attribute__((__const__));
__device__ unsigned long long __heddle_warp_active();
__device__ unsigned long long __heddle_warp_ballot(unsigned long long, unsigned);
__device__ unsigned __heddle_warp_shuffle(unsigned long long, unsigned, unsigned);
__device__ unsigned long long __heddle_warp_match(unsigned long long, unsigned);
}

namespace __heddle
{

enum shuffle_mode { from_lane, from_below, from_above, from_partner };

template <class _Type> struct words_of {
    int word[(sizeof(_Type) + sizeof(int) - 1) / sizeof(int)];
};

template <class _Type> __HEDDLE_DEVICE words_of<_Type> to_words(const _Type &__value)
{
    words_of<_Type> __words = {};
    __builtin_memcpy(&__words, __builtin_addressof(__value), sizeof __value);
    return __words;
}

// clang-format off
// By NVIDIA's instructions, to which each half of a wavefront of 64 is a warp.
struct nvidia_warp {
    typedef unsigned set;
    static constexpr int size = 32;
    static __HEDDLE_BUILT_IN(unsigned, lane, (), __nvvm_read_ptx_sreg_laneid())
    static __HEDDLE_BUILT_IN(set, active, (), __nvvm_activemask())
    static __HEDDLE_BUILT_IN(void, sync, (set __lanes), __nvvm_bar_warp_sync(__lanes))
    static __HEDDLE_BUILT_IN(set, ballot, (set __lanes, bool __vote), __nvvm_vote_ballot_sync(__lanes, __vote))
    static __HEDDLE_BUILT_IN(set, match, (set __lanes, int __word), __nvvm_match_any_sync_i32(__lanes, __word))
    static __HEDDLE_BUILT_IN(unsigned, lane_of_rank, (set __lanes, unsigned __rank), __fns(__lanes, 0, __rank + 1))

    template <shuffle_mode _Mode> static __HEDDLE_DEVICE int shuffle(set __lanes, int __word, int __operand, int __width)
    {
        const int __control = (size - __width) << 8 | (_Mode == from_below ? 0 : size - 1);
        return _Mode == from_lane    ? __nvvm_shfl_sync_idx_i32(__lanes, __word, __operand, __control)
               : _Mode == from_below ? __nvvm_shfl_sync_up_i32(__lanes, __word, __operand, __control)
               : _Mode == from_above ? __nvvm_shfl_sync_down_i32(__lanes, __word, __operand, __control)
                                     : __nvvm_shfl_sync_bfly_i32(__lanes, __word, __operand, __control);
    }
};

// As on AMD's GPUs.
struct wavefront {
    typedef unsigned long long set;
    static constexpr int size = warpSize;
    static __HEDDLE_BUILT_IN(unsigned, lane, (), __heddle_warp_lane())
    static __HEDDLE_BUILT_IN(set, active, (), __heddle_warp_active())
    // Its lanes are together anyway, so none waits for those on the other side of a branch.
    static __HEDDLE_BUILT_IN(void, sync, (set), (void)__heddle_warp_ballot(active(), 1))
    static __HEDDLE_BUILT_IN(set, ballot, (set __lanes, bool __vote), __heddle_warp_ballot(__lanes, __vote))
    static __HEDDLE_BUILT_IN(set, match, (set __lanes, int __word), __heddle_warp_match(__lanes, __word))
    static __HEDDLE_BUILT_IN(unsigned, half_with, (set __lanes, unsigned __lane), __lane < 32 ? __lanes : __lanes >> 32)

    static __HEDDLE_DEVICE unsigned lane_of_rank(set __lanes, unsigned __rank)
    {
        const unsigned __lower = __popc(half_with(__lanes, 0)), __start = __rank < __lower ? 0 : 32;
        return __start + __fns(half_with(__lanes, __start), 0, (__start ? __rank - __lower : __rank) + 1);
    }

    // A lane that takes no part gives 0. Sums over a partly filled wavefront count on that.
    template <shuffle_mode _Mode> static __HEDDLE_DEVICE int shuffle(set __lanes, int __word, int __operand, int __width)
    {
        const int __own = lane(), __first = __own & -__width;
        const int __wanted = _Mode == from_lane    ? __first + (__operand & (__width - 1))
                             : _Mode == from_below ? __own - __operand
                             : _Mode == from_above ? __own + __operand
                                                   : __own ^ __operand;
        const bool __is_outside = _Mode == from_below ? __wanted < __first : __wanted >= __first + __width;
        const unsigned __source = (__is_outside ? __own : __wanted) & (size - 1);
        const int __other = __heddle_warp_shuffle(__lanes, __word, __source);
        return half_with(__lanes, __source) >> __source % 32 & 1 ? __other : 0;
    }
};
// clang-format on

#ifdef __HEDDLE_HIP
typedef wavefront warp;
#else
typedef nvidia_warp warp;
#endif

// For any type that can be copied as bytes.
template <shuffle_mode _Mode, class _Warp = warp, class _Type>
__HEDDLE_DEVICE _Type shuffle(typename _Warp::set __lanes, _Type __value, int __operand, int __width)
{
    words_of<_Type> __words = to_words(__value);
#pragma unroll
    for (int &__word : __words.word)
        __word = _Warp::template shuffle<_Mode>(__lanes, __word, __operand, __width);
    __builtin_memcpy((void *)__builtin_addressof(__value), &__words, sizeof __value);
    return __value;
}

template <class _Warp = warp, class _Type>
__HEDDLE_DEVICE typename _Warp::set match(typename _Warp::set __lanes, _Type __value)
{
    const words_of<_Type> __words = to_words(__value);
    typename _Warp::set __equal = __lanes;
#pragma unroll
    for (const int __word : __words.word)
        __equal &= _Warp::match(__lanes, __word);
    return __equal;
}

template <class _Warp, class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce(typename _Warp::set __lanes, _Type __value, _Operation __operation)
{
    const typename _Warp::set __others =
        _Warp::ballot(__lanes, true) & ~((typename _Warp::set)1 << _Warp::lane());
    _Type __total = __value;
#pragma nounroll
    for (int __lane = 0; __lane < _Warp::size; __lane++) {
        const _Type __other = shuffle<from_lane, _Warp>(__lanes, __value, __lane, _Warp::size);
        __total = __others >> __lane & 1 ? __operation(__total, __other) : __total;
    }
    return __total;
}

} // namespace __heddle

typedef __heddle::warp __heddle_warp;
#include "warp_functions.h"

#endif
