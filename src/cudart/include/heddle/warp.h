// Votes, shuffles, matches and reductions among the lanes of a warp.
#ifndef __HEDDLE_WARP_H
#define __HEDDLE_WARP_H

#include "math.h"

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

// For any type that can be copied as bytes.
template <shuffle_mode _Mode, class _Type>
__HEDDLE_DEVICE _Type shuffle(unsigned __lanes, _Type __value, int __operand, int __width)
{
    const int __control = (warpSize - __width) << 8 | (_Mode == from_below ? 0 : warpSize - 1);
    words_of<_Type> __words = to_words(__value);
#pragma unroll
    for (int &__word : __words.word)
        __word = _Mode == from_lane    ? __nvvm_shfl_sync_idx_i32(__lanes, __word, __operand, __control)
                 : _Mode == from_below ? __nvvm_shfl_sync_up_i32(__lanes, __word, __operand, __control)
                 : _Mode == from_above ? __nvvm_shfl_sync_down_i32(__lanes, __word, __operand, __control)
                                       : __nvvm_shfl_sync_bfly_i32(__lanes, __word, __operand, __control);
    __builtin_memcpy((void *)__builtin_addressof(__value), &__words, sizeof __value);
    return __value;
}

template <class _Type> __HEDDLE_DEVICE unsigned match(unsigned __lanes, _Type __value)
{
    const words_of<_Type> __words = to_words(__value);
    unsigned __equal = __lanes;
#pragma unroll
    for (const int __word : __words.word)
        __equal &= __nvvm_match_any_sync_i32(__lanes, __word);
    return __equal;
}

} // namespace __heddle

#define __HEDDLE_VOTE(result, name, instruction)                                  \
    __HEDDLE_INSTRUCTION(result, __##name##_sync, (unsigned __lanes, int __vote), \
                         return __nvvm_vote_##instruction##_sync(__lanes, __vote))
// The forms without a mask are from before Volta, and mean the lanes that happen to be there.
#define __HEDDLE_SHUFFLE(type, name, operand, mode)                                                      \
    __HEDDLE_INSTRUCTION(type, name##_sync,                                                              \
                         (unsigned __lanes, type __value, operand __operand, int __width = warpSize),    \
                         return __heddle::shuffle<__heddle::mode>(__lanes, __value, __operand, __width)) \
    __HEDDLE_REPLACEABLE type name(type __value, operand __operand, int __width = warpSize)              \
    {                                                                                                    \
        return name##_sync(__activemask(), __value, __operand, __width);                                 \
    }
#define __HEDDLE_SHUFFLES(type)                               \
    __HEDDLE_SHUFFLE(type, __shfl, int, from_lane)            \
    __HEDDLE_SHUFFLE(type, __shfl_up, unsigned, from_below)   \
    __HEDDLE_SHUFFLE(type, __shfl_down, unsigned, from_above) \
    __HEDDLE_SHUFFLE(type, __shfl_xor, int, from_partner)
#define __HEDDLE_EXCHANGES(type)                                                                \
    __HEDDLE_SHUFFLES(type)                                                                     \
    __HEDDLE_INSTRUCTION(unsigned, __match_any_sync, (unsigned __lanes, type __value),          \
                         return __heddle::match(__lanes, __value))                              \
    __HEDDLE_DEVICE unsigned __match_all_sync(unsigned __lanes, type __value, int *__are_equal) \
    {                                                                                           \
        *__are_equal = __heddle::match(__lanes, __value) == __ballot_sync(__lanes, 1);          \
        return *__are_equal ? __lanes : 0;                                                      \
    }
#define __HEDDLE_REDUCTION(type, name, instruction)                                      \
    __HEDDLE_INSTRUCTION(type, __reduce_##name##_sync, (unsigned __lanes, type __value), \
                         return __nvvm_redux_sync_##instruction(__value, __lanes))

// clang-format off
__HEDDLE_INSTRUCTION(unsigned, __activemask, (), return __nvvm_activemask())
__HEDDLE_INSTRUCTION(void, __syncwarp, (unsigned __lanes = ~0U), __nvvm_bar_warp_sync(__lanes))
__HEDDLE_VOTE(unsigned, ballot, ballot)
__HEDDLE_VOTE(int, all, all)
__HEDDLE_VOTE(int, any, any)
__HEDDLE_VOTE(int, uni, uni)
__HEDDLE_INSTRUCTION(unsigned, __ballot, (int __vote), return __ballot_sync(__activemask(), __vote))
__HEDDLE_INSTRUCTION(int, __all, (int __vote), return __all_sync(__activemask(), __vote))
__HEDDLE_INSTRUCTION(int, __any, (int __vote), return __any_sync(__activemask(), __vote))

__HEDDLE_EXCHANGES(int)
__HEDDLE_EXCHANGES(unsigned)
__HEDDLE_EXCHANGES(long)
__HEDDLE_EXCHANGES(unsigned long)
__HEDDLE_EXCHANGES(long long)
__HEDDLE_EXCHANGES(unsigned long long)
__HEDDLE_EXCHANGES(float)
__HEDDLE_EXCHANGES(double)

__HEDDLE_REDUCTION(int, add, add)
__HEDDLE_REDUCTION(int, min, min)
__HEDDLE_REDUCTION(int, max, max)
__HEDDLE_REDUCTION(unsigned, add, add)
__HEDDLE_REDUCTION(unsigned, min, umin)
__HEDDLE_REDUCTION(unsigned, max, umax)
__HEDDLE_REDUCTION(unsigned, and, and)
__HEDDLE_REDUCTION(unsigned, or, or)
__HEDDLE_REDUCTION(unsigned, xor, xor)
// clang-format on

#endif
