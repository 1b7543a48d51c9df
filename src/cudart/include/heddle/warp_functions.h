// Votes, shuffles, matches and reductions, for the kind of warp that __heddle_warp names. HIP includes this a
// second time, in a namespace for the libraries that were written for NVIDIA's.

// The forms without a mask mean the lanes that happen to be there.
#define __HEDDLE_VOTE(result, name, ...)                                                          \
    __HEDDLE_BUILT_IN(result, name##_sync, (__heddle_warp::set __lanes, int __vote), __VA_ARGS__) \
    __HEDDLE_BUILT_IN(result, name, (int __vote), name##_sync(__activemask(), __vote))
#define __HEDDLE_SHUFFLE(type, name, operand, mode)                                                       \
    __HEDDLE_BUILT_IN(                                                                                    \
        type, name##_sync,                                                                                \
        (__heddle_warp::set __lanes, type __value, operand __operand, int __width = __heddle_warp::size), \
        (__heddle::shuffle<__heddle::mode, __heddle_warp>(__lanes, __value, __operand, __width)))         \
    __HEDDLE_REPLACEABLE type name(type __value, operand __operand, int __width = __heddle_warp::size)    \
    {                                                                                                     \
        return name##_sync(__activemask(), __value, __operand, __width);                                  \
    }
#define __HEDDLE_SHUFFLES(type)                               \
    __HEDDLE_SHUFFLE(type, __shfl, int, from_lane)            \
    __HEDDLE_SHUFFLE(type, __shfl_up, unsigned, from_below)   \
    __HEDDLE_SHUFFLE(type, __shfl_down, unsigned, from_above) \
    __HEDDLE_SHUFFLE(type, __shfl_xor, int, from_partner)
#define __HEDDLE_EXCHANGES(type)                                                                        \
    __HEDDLE_SHUFFLES(type)                                                                             \
    __HEDDLE_BUILT_IN(__heddle_warp::set, __match_any_sync, (__heddle_warp::set __lanes, type __value), \
                      __heddle::match<__heddle_warp>(__lanes, __value))                                 \
    __HEDDLE_DEVICE __heddle_warp::set __match_all_sync(__heddle_warp::set __lanes, type __value,       \
                                                        int *__are_equal)                               \
    {                                                                                                   \
        *__are_equal = __match_any_sync(__lanes, __value) == __ballot_sync(__lanes, 1);                 \
        return *__are_equal ? __lanes : 0;                                                              \
    }
#define __HEDDLE_REDUCTION(type, name, ...)                                                     \
    __HEDDLE_BUILT_IN(type, __reduce_##name##_sync, (__heddle_warp::set __lanes, type __value), \
                      __heddle::reduce<__heddle_warp>(                                          \
                          __lanes, __value, [](type __a, type __b) { return (type)(__VA_ARGS__); }))

// clang-format off
__HEDDLE_BUILT_IN(__heddle_warp::set, __activemask, (), __heddle_warp::active())
__HEDDLE_BUILT_IN(void, __syncwarp, (__heddle_warp::set __lanes = -1), __heddle_warp::sync(__lanes))
__HEDDLE_VOTE(__heddle_warp::set, __ballot, __heddle_warp::ballot(__lanes, __vote))
__HEDDLE_VOTE(int, __any, __ballot_sync(__lanes, __vote) != 0)
__HEDDLE_VOTE(int, __all, !__any_sync(__lanes, !__vote))
__HEDDLE_BUILT_IN(int, __uni_sync, (__heddle_warp::set __lanes, int __vote), __all_sync(__lanes, __vote) | __all_sync(__lanes, !__vote))

__HEDDLE_EXCHANGES(int)
__HEDDLE_EXCHANGES(unsigned)
__HEDDLE_EXCHANGES(long)
__HEDDLE_EXCHANGES(unsigned long)
__HEDDLE_EXCHANGES(long long)
__HEDDLE_EXCHANGES(unsigned long long)
__HEDDLE_EXCHANGES(float)
__HEDDLE_EXCHANGES(double)

__HEDDLE_REDUCTION(int, add, (unsigned)__a + __b)
__HEDDLE_REDUCTION(int, min, min(__a, __b))
__HEDDLE_REDUCTION(int, max, max(__a, __b))
__HEDDLE_REDUCTION(unsigned, add, __a + __b)
__HEDDLE_REDUCTION(unsigned, min, min(__a, __b))
__HEDDLE_REDUCTION(unsigned, max, max(__a, __b))
__HEDDLE_REDUCTION(unsigned, and, __a & __b)
__HEDDLE_REDUCTION(unsigned, or, __a | __b)
__HEDDLE_REDUCTION(unsigned, xor, __a ^ __b)
// clang-format on
