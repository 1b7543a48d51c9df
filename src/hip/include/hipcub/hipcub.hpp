// hipCUB is CUB, which sees a wavefront of 64 as two warps. Only what is about whole wavefronts is written
// anew.
#ifndef HIPCUB_HPP_
#define HIPCUB_HPP_

#include <hip/hip_bfloat16.h>
#include <hip/hip_runtime.h>

#include <cub/cub.cuh>

#define HIPCUB_VERSION 300400
#define HIPCUB_WARP_THREADS warpSize
#define HIPCUB_DEVICE_WARP_THREADS warpSize
#define HIPCUB_HOST_WARP_THREADS warpSize
#define HIPCUB_DEVICE __device__
#define HIPCUB_HOST __host__
#define HIPCUB_HOST_DEVICE __host__ __device__

namespace hipcub
{

namespace cub = CUB_NS_QUALIFIER;
using namespace cub;

// clang-format off
__HEDDLE_BUILT_IN(unsigned, LaneId, (), __lane_id())
__HEDDLE_BUILT_IN(unsigned, WarpId, (), __ockl_get_local_linear_id() / warpSize)
__HEDDLE_BUILT_IN(uint64_t, LaneMaskLt, (), __lanemask_lt())
__HEDDLE_BUILT_IN(uint64_t, LaneMaskGt, (), __lanemask_gt())
__HEDDLE_BUILT_IN(uint64_t, LaneMaskLe, (), __lanemask_lt() | __lanemask_eq())
__HEDDLE_BUILT_IN(uint64_t, LaneMaskGe, (), __lanemask_gt() | __lanemask_eq())
__HEDDLE_BUILT_IN(int, WARP_ANY, (int __vote, uint64_t), __any(__vote))
__HEDDLE_BUILT_IN(int, WARP_ALL, (int __vote, uint64_t), __all(__vote))
__HEDDLE_BUILT_IN(uint64_t, WARP_BALLOT, (int __vote, uint64_t), __ballot(__vote))
__HEDDLE_BUILT_IN(void, WARP_SYNC, (uint64_t), __syncwarp())

#define __HEDDLE_CUB_SHUFFLE(name, mode, ...)                                                                   \
    template <int _Width, class _Type> __HEDDLE_BUILT_IN(_Type, name, (_Type __value, int __operand, __VA_ARGS__), \
        __heddle::shuffle<__heddle::mode>(__activemask(), __value, __operand, _Width))
__HEDDLE_CUB_SHUFFLE(ShuffleUp, from_below, int, uint64_t)
__HEDDLE_CUB_SHUFFLE(ShuffleDown, from_above, int, uint64_t)
__HEDDLE_CUB_SHUFFLE(ShuffleIndex, from_lane, uint64_t)

// A size that is not a power of two takes the first lanes of the wavefront.
template <class _Type, int _Size> struct __logical_warp {
    static_assert(_Size > 0 && _Size <= 64, "a logical warp has at most 64 lanes");
    struct TempStorage {};
    explicit __HEDDLE_DEVICE __logical_warp(TempStorage &) {}

  protected:
    static constexpr int __width = _Size & (_Size - 1) || _Size > warpSize ? warpSize : _Size;
    static __HEDDLE_BUILT_IN(int, __rank, (), __lane_id() % __width)
    static __HEDDLE_BUILT_IN(_Type, __below, (_Type __value, int __gap), ShuffleUp<__width>(__value, __gap, 0, 0))
};

template <class _Type, int _Size = warpSize, int = 0> class WarpReduce : public __logical_warp<_Type, _Size>
{
    typedef __logical_warp<_Type, _Size> __base;

    // The lanes from the next one on that have the flag.
    template <class _Flag> static __HEDDLE_BUILT_IN(uint64_t, __later, (_Flag __flag), __ballot(!!__flag) >> __lane_id() >> 1)
    static __HEDDLE_BUILT_IN(int, __end_at, (uint64_t __set), min(__base::__rank() + 1 + __builtin_ctzg(__set, 64), _Size))

  public:
    using __base::__base;

    template <class _Operation> __HEDDLE_DEVICE _Type Reduce(_Type __value, _Operation __operation, int __valid = _Size)
    {
#pragma unroll
        for (int __gap = 1; __gap < _Size; __gap *= 2) {
            const _Type __other = ShuffleDown<__base::__width>(__value, __gap, 0, 0);
            if (__base::__rank() + __gap < __valid)
                __value = __operation(__value, __other);
        }
        return __value;
    }

    template <class _Flag, class _Operation>
    __HEDDLE_BUILT_IN(_Type, HeadSegmentedReduce, (_Type __value, _Flag __flag, _Operation __operation),
                      Reduce(__value, __operation, __end_at(__later(__flag))))
    template <class _Flag, class _Operation>
    __HEDDLE_BUILT_IN(_Type, TailSegmentedReduce, (_Type __value, _Flag __flag, _Operation __operation),
                      Reduce(__value, __operation, __end_at(__later(__flag) << 1 | !!__flag)))
    __HEDDLE_BUILT_IN(_Type, Sum, (_Type __value, int __valid = _Size), Reduce(__value, cub::Sum(), __valid))
    template <class _Flag> __HEDDLE_BUILT_IN(_Type, HeadSegmentedSum, (_Type __value, _Flag __flag), HeadSegmentedReduce(__value, __flag, cub::Sum()))
    template <class _Flag> __HEDDLE_BUILT_IN(_Type, TailSegmentedSum, (_Type __value, _Flag __flag), TailSegmentedReduce(__value, __flag, cub::Sum()))
};

template <class _Type, int _Size = warpSize, int = 0> struct WarpScan : __logical_warp<_Type, _Size> {
    typedef __logical_warp<_Type, _Size> __base;
    using __base::__base;

    __HEDDLE_BUILT_IN(_Type, Broadcast, (_Type __value, unsigned __lane), ShuffleIndex<__base::__width>(__value, __lane, 0))

    template <class _Operation> __HEDDLE_DEVICE void InclusiveScan(_Type __value, _Type &__result, _Operation __operation)
    {
#pragma unroll
        for (int __gap = 1; __gap < _Size; __gap *= 2) {
            const _Type __other = this->__below(__value, __gap);
            if (this->__rank() >= __gap)
                __value = __operation(__other, __value);
        }
        __result = __value;
    }

    template <class _Operation> __HEDDLE_DEVICE void InclusiveScan(_Type __value, _Type &__result, _Operation __operation, _Type &__total)
    {
        InclusiveScan(__value, __result, __operation);
        __total = Broadcast(__result, _Size - 1);
    }

    template <class _Operation> __HEDDLE_DEVICE void Scan(_Type __value, _Type &__inclusive, _Type &__exclusive, _Operation __operation)
    {
        InclusiveScan(__value, __inclusive, __operation);
        __exclusive = this->__below(__inclusive, 1);
    }

    template <class _Operation> __HEDDLE_DEVICE void Scan(_Type __value, _Type &__inclusive, _Type &__exclusive, _Type __start, _Operation __operation)
    {
        Scan(this->__rank() ? __value : (_Type)__operation(__start, __value), __inclusive, __exclusive, __operation);
        __exclusive = this->__rank() ? __exclusive : __start;
    }

    template <class _Operation> __HEDDLE_DEVICE void ExclusiveScan(_Type __value, _Type &__result, _Operation __operation, _Type &__total)
    {
        InclusiveScan(__value, __value, __operation, __total);
        __result = this->__below(__value, 1);
    }

    template <class _Operation> __HEDDLE_DEVICE void ExclusiveScan(_Type __value, _Type &__result, _Type __start, _Operation __operation, _Type &__total)
    {
        ExclusiveScan(__value, __result, __operation, __total);
        __result = this->__rank() ? (_Type)__operation(__start, __result) : __start;
    }

    template <class _Operation> __HEDDLE_BUILT_IN(void, ExclusiveScan, (_Type __value, _Type &__result, _Operation __operation),
                                                  Scan(__value, __value, __result, __operation))
    template <class _Operation> __HEDDLE_BUILT_IN(void, ExclusiveScan, (_Type __value, _Type &__result, _Type __start, _Operation __operation),
                                                  Scan(__value, __value, __result, __start, __operation))
    __HEDDLE_BUILT_IN(void, InclusiveSum, (_Type __value, _Type &__result), InclusiveScan(__value, __result, cub::Sum()))
    __HEDDLE_BUILT_IN(void, InclusiveSum, (_Type __value, _Type &__result, _Type &__total), InclusiveScan(__value, __result, cub::Sum(), __total))
    __HEDDLE_BUILT_IN(void, ExclusiveSum, (_Type __value, _Type &__result), ExclusiveScan(__value, __result, _Type(), cub::Sum()))
    __HEDDLE_BUILT_IN(void, ExclusiveSum, (_Type __value, _Type &__result, _Type &__total), ExclusiveScan(__value, __result, _Type(), cub::Sum(), __total))
};
// clang-format on

} // namespace hipcub

#endif
