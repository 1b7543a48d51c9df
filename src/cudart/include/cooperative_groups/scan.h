// Prefix sums over a tile or a coalesced group, and the operations that they and reductions take.
#ifndef _CG_SCAN_H_
#define _CG_SCAN_H_

#include "../cooperative_groups.h"

#ifdef __CUDA__
#define __HEDDLE_OPERATION(name, ...)                                           \
    template <class _Type> struct name {                                        \
        __HEDDLE_METHOD(_Type, operator(), (_Type __a, _Type __b), __VA_ARGS__) \
    };

namespace cooperative_groups
{

// clang-format off
__HEDDLE_OPERATION(plus, __a + __b)
__HEDDLE_OPERATION(less, __b < __a ? __b : __a)
__HEDDLE_OPERATION(greater, __a < __b ? __b : __a)
__HEDDLE_OPERATION(bit_and, __a & __b)
__HEDDLE_OPERATION(bit_or, __a | __b)
__HEDDLE_OPERATION(bit_xor, __a ^ __b)
// clang-format on

namespace __detail
{

template <class _Type> struct prefixes {
    _Type inclusive, exclusive;
};

template <class _Group, class _Type, class _Operation>
__HEDDLE_DEVICE prefixes<_Type> scan_lanes(const _Group &__group, unsigned __size, _Type __value,
                                           _Operation &__operation)
{
    for (unsigned __gap = 1; __gap < __size; __gap *= 2) {
        const _Type __earlier = __group.shfl_up(__value, __gap);
        if (__group.thread_rank() >= __gap)
            __value = __operation(__earlier, __value);
    }
    const _Type __before = __group.shfl_up(__value, 1);
    return {__value, __group.thread_rank() ? __before : _Type{}};
}

template <class _Type, class _Operation>
__HEDDLE_DEVICE prefixes<_Type> scan(const coalesced_group &__group, _Type __value, _Operation &__operation)
{
    return scan_lanes(__group, __group.size(), __value, __operation);
}

template <unsigned _Size, class _Type, class _Operation>
__HEDDLE_DEVICE prefixes<_Type> scan(const __tile<_Size, true> &__group, _Type __value,
                                     _Operation &__operation)
{
    return scan_lanes(__group, _Size, __value, __operation);
}

template <unsigned _Size, class _Type, class _Operation>
__HEDDLE_DEVICE prefixes<_Type> scan(const __tile<_Size, false> &__group, _Type __value,
                                     _Operation &__operation)
{
    const prefixes<_Type> __own = scan(tiled_partition<warpSize>(this_thread_block()), __value, __operation);
    const unsigned __warp = __group.thread_rank() / warpSize;
    const _Type __before =
        __group.__combine(__own.inclusive, warpSize - 1, 0, __warp ? __warp - 1 : 0, __operation);
    if (__warp == 0)
        return __own;
    return {(_Type)__operation(__before, __own.inclusive),
            lane() ? (_Type)__operation(__before, __own.exclusive) : __before};
}

} // namespace __detail

template <class _Group, class _Type, class _Operation = plus<_Type>>
__HEDDLE_DEVICE _Type inclusive_scan(const _Group &__group, _Type __value,
                                     _Operation &&__operation = _Operation())
{
    return __detail::scan(__group, __value, __operation).inclusive;
}

template <class _Group, class _Type, class _Operation = plus<_Type>>
__HEDDLE_DEVICE _Type exclusive_scan(const _Group &__group, _Type __value,
                                     _Operation &&__operation = _Operation())
{
    return __detail::scan(__group, __value, __operation).exclusive;
}

} // namespace cooperative_groups
#endif

#endif
