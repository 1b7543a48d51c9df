// Reductions over a tile or a coalesced group. Every thread gets the result.
#ifndef _CG_REDUCE_H_
#define _CG_REDUCE_H_

#include "scan.h"

#ifdef __CUDA__
namespace cooperative_groups
{

template <class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce(const coalesced_group &__group, _Type __value, _Operation &&__operation)
{
    return __group.shfl(inclusive_scan(__group, __value, __operation), __group.size() - 1);
}

template <unsigned _Size, class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce(const __tile<_Size, true> &__group, _Type __value, _Operation &&__operation)
{
#pragma unroll
    for (unsigned __gap = _Size / 2; __gap > 0; __gap /= 2)
        __value = __operation(__value, __group.shfl_xor(__value, __gap));
    return __value;
}

template <unsigned _Size, class _Type, class _Operation>
__HEDDLE_DEVICE _Type reduce(const __tile<_Size, false> &__group, _Type __value, _Operation &&__operation)
{
    const _Type __of_warp = reduce(tiled_partition<warpSize>(this_thread_block()), __value, __operation);
    return __group.__combine(__of_warp, 0, 0, _Size / warpSize - 1, __operation);
}

} // namespace cooperative_groups
#endif

#endif
