// Groups of threads: the grid, a block, its tiles, and lanes of one warp.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#ifdef __CUDA__

#include "cuda_runtime.h"

extern "C" __device__ void __heddle_sync_grid();
extern "C" __device__ bool __heddle_is_cooperative() __attribute__((__const__));

// The names that every group has for its size.
#define __HEDDLE_SIZE(qualifier, type, value)    \
    qualifier __HEDDLE_DEVICE type size()        \
    {                                            \
        return value;                            \
    }                                            \
    qualifier __HEDDLE_DEVICE type num_threads() \
    {                                            \
        return value;                            \
    }
#define __HEDDLE_STATIC(type, name, ...) static __HEDDLE_BUILT_IN(type, name, (), (__VA_ARGS__))
#define __HEDDLE_METHOD(type, name, parameters, ...) \
    __HEDDLE_BUILT_IN(type, name, parameters const, (__VA_ARGS__))

namespace cooperative_groups
{

typedef __heddle_warp::set lane_mask;

namespace __detail
{

using __heddle::shuffle;

constexpr unsigned most_warps = 32;

// clang-format off
__HEDDLE_BUILT_IN(unsigned, rank_in_block, (), (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
__HEDDLE_BUILT_IN(unsigned, block_size, (), blockDim.x * blockDim.y * blockDim.z)
__HEDDLE_BUILT_IN(unsigned, lane, (), __heddle_warp::lane())
__HEDDLE_BUILT_IN(lane_mask, bit, (unsigned __lane), (lane_mask)1 << __lane)
__HEDDLE_BUILT_IN(lane_mask, lanes_below, (), bit(lane()) - 1)
__HEDDLE_BUILT_IN(lane_mask, first_lanes, (unsigned __count), bit(__count - 1) * 2 - 1)
__HEDDLE_BUILT_IN(unsigned, count, (lane_mask __lanes), __builtin_popcountg(__lanes))
// clang-format on

// What tiles of several warps share: for each size, a count of the warps that have arrived at each tile's
// barrier. They are numbered as the nodes of a binary heap.
__HEDDLE_DEVICE unsigned *arrivals()
{
    __shared__ unsigned __counts[most_warps];
    return __counts;
}

template <class _Type> __HEDDLE_DEVICE _Type *slots()
{
    __shared__ __align__(alignof(_Type)) char __bytes[most_warps * sizeof(_Type)];
    return (_Type *)__bytes;
}

__HEDDLE_DEVICE void sync_warps(unsigned __size)
{
    const unsigned __warps = __size / warpSize;
    __syncwarp();
    if (lane() == 0) {
        unsigned *__count = &arrivals()[most_warps / __warps + rank_in_block() / __size];
        const unsigned __round = __atomic_fetch_add(__count, 1, __ATOMIC_ACQ_REL) / __warps;
        while (__atomic_load_n(__count, __ATOMIC_ACQUIRE) / __warps == __round)
            __nanosleep(0);
    }
    __syncwarp();
}

} // namespace __detail

// Any group, at the price of a test in each call.
class thread_group
{
  protected:
    enum __kind { __of_lanes, __of_warps, __of_block, __of_grid } __which;
    lane_mask __lanes; // of the first kind
    unsigned __size;   // of the first three
    unsigned __meta_rank = 0, __meta_size = 1;

    __HEDDLE_DEVICE thread_group(__kind __k, lane_mask __mask, unsigned __threads)
        : __which(__k), __lanes(__mask), __size(__threads)
    {
    }
    friend struct __access;

  public:
    __HEDDLE_DEVICE unsigned long long size() const;
    __HEDDLE_DEVICE unsigned long long thread_rank() const;
    __HEDDLE_DEVICE void sync() const;
    __HEDDLE_METHOD(unsigned long long, num_threads, (), size())
};

// clang-format off
class grid_group : public thread_group
{
    __HEDDLE_DEVICE grid_group() : thread_group(__of_grid, 0, 0) {}
    friend struct __access;

  public:
    __HEDDLE_STATIC(bool, is_valid, __heddle_is_cooperative())
    __HEDDLE_STATIC(void, sync, __heddle_sync_grid())
    __HEDDLE_STATIC(unsigned long long, num_blocks, (unsigned long long)gridDim.x * gridDim.y * gridDim.z)
    __HEDDLE_STATIC(unsigned long long, block_rank,
                    ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x)
    __HEDDLE_STATIC(unsigned long long, thread_rank, block_rank() * __detail::block_size() + __detail::rank_in_block())
    __HEDDLE_SIZE(static, unsigned long long, num_blocks() * __detail::block_size())
    __HEDDLE_STATIC(dim3, block_index, blockIdx)
    __HEDDLE_STATIC(dim3, dim_blocks, gridDim)
    __HEDDLE_STATIC(dim3, group_dim, gridDim)
    __HEDDLE_STATIC(dim3, dim_threads, dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z))
    __HEDDLE_STATIC(dim3, thread_index, dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                                             blockIdx.z * blockDim.z + threadIdx.z))

    // The whole barrier is in the wait.
    struct arrival_token {};
    __HEDDLE_STATIC(arrival_token, barrier_arrive, arrival_token())
    static __HEDDLE_BUILT_IN(void, barrier_wait, (arrival_token &&), sync())
};

class thread_block : public thread_group
{
    __HEDDLE_DEVICE thread_block() : thread_group(__of_block, 0, size()) {}
    friend struct __access;

  public:
    __HEDDLE_STATIC(void, sync, __nvvm_barrier_sync(0))
    __HEDDLE_STATIC(unsigned, thread_rank, __detail::rank_in_block())
    __HEDDLE_SIZE(static, unsigned, __detail::block_size())
    __HEDDLE_STATIC(dim3, group_index, blockIdx)
    __HEDDLE_STATIC(dim3, thread_index, threadIdx)
    __HEDDLE_STATIC(dim3, group_dim, blockDim)
    __HEDDLE_STATIC(dim3, dim_threads, blockDim)

    struct arrival_token {};
    __HEDDLE_STATIC(arrival_token, barrier_arrive, arrival_token())
    static __HEDDLE_BUILT_IN(void, barrier_wait, (arrival_token &&), sync())
};

// Some lanes of one warp, ranked in their order.
class coalesced_group : public thread_group
{
    __HEDDLE_DEVICE coalesced_group(lane_mask __mask) : thread_group(__of_lanes, __mask, __detail::count(__mask)) {}
    friend struct __access;

    __HEDDLE_DEVICE lane_mask __by_rank(lane_mask __mask) const
    {
        lane_mask __packed = 0;
        for (lane_mask __rest = __lanes, __rank = 0; __rest; __rest &= __rest - 1, __rank++)
            __packed |= __mask & __rest & -__rest ? __detail::bit(__rank) : 0;
        return __packed;
    }

  public:
    __HEDDLE_METHOD(void, sync, (), __syncwarp(__lanes))
    __HEDDLE_METHOD(unsigned, size, (), __size)
    __HEDDLE_METHOD(unsigned, num_threads, (), __size)
    __HEDDLE_METHOD(unsigned, thread_rank, (), __detail::count(__lanes & __detail::lanes_below()))
    __HEDDLE_METHOD(unsigned, meta_group_rank, (), __meta_rank)
    __HEDDLE_METHOD(unsigned, meta_group_size, (), __meta_size)
    __HEDDLE_METHOD(int, any, (int __vote), __any_sync(__lanes, __vote))
    __HEDDLE_METHOD(int, all, (int __vote), __all_sync(__lanes, __vote))
    __HEDDLE_METHOD(lane_mask, ballot, (int __vote), __by_rank(__ballot_sync(__lanes, __vote)))
    template <class _Type> __HEDDLE_METHOD(lane_mask, match_any, (_Type __value), __by_rank(__match_any_sync(__lanes, __value)))
    template <class _Type> __HEDDLE_METHOD(lane_mask, match_all, (_Type __value, int &__are_equal),
                                           __by_rank(__match_all_sync(__lanes, __value, &__are_equal)))
    template <class _Type> __HEDDLE_METHOD(_Type, shfl, (_Type __value, unsigned __rank),
        __detail::shuffle<__heddle::from_lane>(__lanes, __value, __heddle_warp::lane_of_rank(__lanes, __rank % __size), warpSize))
    template <class _Type> __HEDDLE_METHOD(_Type, shfl_up, (_Type __value, unsigned __delta),
        shfl(__value, thread_rank() - (__delta <= thread_rank() ? __delta : 0)))
    template <class _Type> __HEDDLE_METHOD(_Type, shfl_down, (_Type __value, unsigned __delta),
        shfl(__value, thread_rank() + (__delta < __size - thread_rank() ? __delta : 0)))
};

template <unsigned _Size, bool _IsInWarp = (_Size <= warpSize)> class __tile;

template <unsigned _Size> class __tile<_Size, true> : public thread_group
{
  protected:
    __HEDDLE_STATIC(lane_mask, __mask, __detail::first_lanes(_Size) << (__detail::lane() & -_Size & (warpSize - 1)))
    __HEDDLE_METHOD(lane_mask, __by_rank, (lane_mask __set), __set >> (__detail::lane() & -_Size & (warpSize - 1)))
    __HEDDLE_DEVICE __tile() : thread_group(__of_lanes, __mask(), _Size) {}

  public:
    __HEDDLE_STATIC(void, sync, __syncwarp(__mask()))
    __HEDDLE_STATIC(unsigned, thread_rank, __detail::lane() & (_Size - 1))
    __HEDDLE_METHOD(int, any, (int __vote), __any_sync(__mask(), __vote))
    __HEDDLE_METHOD(int, all, (int __vote), __all_sync(__mask(), __vote))
    __HEDDLE_METHOD(lane_mask, ballot, (int __vote), __by_rank(__ballot_sync(__mask(), __vote)))
    template <class _Type> __HEDDLE_METHOD(lane_mask, match_any, (_Type __value), __by_rank(__match_any_sync(__mask(), __value)))
    template <class _Type> __HEDDLE_METHOD(lane_mask, match_all, (_Type __value, int &__are_equal),
                                           __by_rank(__match_all_sync(__mask(), __value, &__are_equal)))
    template <class _Type> __HEDDLE_METHOD(_Type, shfl, (_Type __value, int __rank),
                                           __detail::shuffle<__heddle::from_lane>(__mask(), __value, __rank, _Size))
    template <class _Type> __HEDDLE_METHOD(_Type, shfl_up, (_Type __value, unsigned __delta),
                                           __detail::shuffle<__heddle::from_below>(__mask(), __value, __delta, _Size))
    template <class _Type> __HEDDLE_METHOD(_Type, shfl_down, (_Type __value, unsigned __delta),
                                           __detail::shuffle<__heddle::from_above>(__mask(), __value, __delta, _Size))
    template <class _Type> __HEDDLE_METHOD(_Type, shfl_xor, (_Type __value, unsigned __bits),
                                           __detail::shuffle<__heddle::from_partner>(__mask(), __value, __bits, _Size))
};

template <unsigned _Size> class __tile<_Size, false> : public thread_group
{
  protected:
    __HEDDLE_DEVICE __tile() : thread_group(__of_warps, 0, _Size) {}

  public:
    __HEDDLE_STATIC(void, sync, __detail::sync_warps(_Size))
    __HEDDLE_STATIC(unsigned, thread_rank, __detail::rank_in_block() & (_Size - 1))

    // Combines, in their order, the values that one lane of each of the warps from `__first` to `__last` has.
    template <class _Type, class _Operation>
    __HEDDLE_DEVICE _Type __combine(_Type __value, unsigned __lane, unsigned __first, unsigned __last, _Operation &&__operation) const
    {
        _Type *__slots = __detail::slots<_Type>() + (__detail::rank_in_block() & -_Size) / warpSize;
        if (__detail::lane() == __lane)
            __slots[thread_rank() / warpSize] = __value;
        sync();
        _Type __total = __slots[__first];
        for (unsigned __warp = __first + 1; __warp <= __last; __warp++)
            __total = __operation(__total, __slots[__warp]);
        sync();
        return __total;
    }

    __HEDDLE_METHOD(int, any, (int __vote),
        __combine(__any_sync(-1, __vote), 0, 0, _Size / warpSize - 1, [](int __a, int __b) { return __a | __b; }))
    __HEDDLE_METHOD(int, all, (int __vote), !any(!__vote))
    template <class _Type> __HEDDLE_METHOD(_Type, shfl, (_Type __value, unsigned __rank),
        __combine(__value, __rank % warpSize, __rank % _Size / warpSize, 0, [](_Type __a, _Type) { return __a; }))
};

template <unsigned _Size, class _Parent = void> class thread_block_tile;

template <unsigned _Size> class thread_block_tile<_Size, void> : public __tile<_Size>
{
    static_assert(_Size > 0 && _Size <= 1024 && (_Size & (_Size - 1)) == 0, "a tile's size is a power of two");

  protected:
    __HEDDLE_DEVICE thread_block_tile() {}

  public:
    __HEDDLE_SIZE(static constexpr, unsigned, _Size)
    __HEDDLE_METHOD(unsigned, meta_group_rank, (), this->__meta_rank)
    __HEDDLE_METHOD(unsigned, meta_group_size, (), this->__meta_size)
};

template <unsigned _Size, class _Parent> class thread_block_tile : public thread_block_tile<_Size, void>
{
    __HEDDLE_DEVICE thread_block_tile() {}
    friend struct __access;
};

// The one way to make groups.
struct __access {
    template <class _Group, class... _Arguments>
    static __HEDDLE_BUILT_IN(_Group, make, (_Arguments... __arguments), _Group(__arguments...))
    static __HEDDLE_BUILT_IN(lane_mask, lanes, (const thread_group &__group), __group.__lanes)
    static __HEDDLE_BUILT_IN(bool, is_in_warp, (const thread_group &__group), __group.__which == thread_group::__of_lanes)

    template <class _Group> static __HEDDLE_DEVICE _Group place(_Group __part, unsigned __rank, unsigned __count)
    {
        __part.thread_group::__meta_rank = __rank;
        __part.thread_group::__meta_size = __count;
        return __part;
    }
};
// clang-format on

__HEDDLE_DEVICE unsigned long long thread_group::size() const
{
    return __which == __of_grid ? grid_group::size() : __size;
}

__HEDDLE_DEVICE unsigned long long thread_group::thread_rank() const
{
    if (__which == __of_lanes)
        return __detail::count(__lanes & __detail::lanes_below());
    return __which == __of_grid ? grid_group::thread_rank() : __detail::rank_in_block() % __size;
}

__HEDDLE_DEVICE void thread_group::sync() const
{
    if (__which == __of_lanes)
        __syncwarp(__lanes);
    else if (__which == __of_warps)
        __detail::sync_warps(__size);
    else if (__which == __of_block)
        thread_block::sync();
    else
        grid_group::sync();
}

// Older programs set memory aside for tiles of several warps. These need none.
template <unsigned _MostThreads = 1024> struct block_tile_memory {
};

template <unsigned _Size, class _Parent>
__HEDDLE_DEVICE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &__parent)
{
    if (_Size > warpSize && __is_same(_Parent, thread_block)) {
        __parent.sync();
        if (__parent.thread_rank() < __detail::most_warps)
            __detail::arrivals()[__parent.thread_rank()] = 0;
        __parent.sync();
    }
    return __access::place(__access::make<thread_block_tile<_Size, _Parent>>(),
                           __parent.thread_rank() / _Size, (__parent.size() + _Size - 1) / _Size);
}

// The size is a power of two, up to that of a warp.
__HEDDLE_DEVICE coalesced_group tiled_partition(const thread_group &__parent, unsigned __size)
{
    const unsigned __rank = __parent.thread_rank(), __threads = __parent.size(), __first = __rank & -__size;
    const unsigned __count = min(__size, __threads - __first);
    lane_mask __lanes = __detail::first_lanes(__count) << __first % warpSize;
    if (__access::is_in_warp(__parent)) {
        const lane_mask __all = __access::lanes(__parent);
        __lanes = __all & -__detail::bit(__heddle_warp::lane_of_rank(__all, __first)) &
                  __detail::first_lanes(__heddle_warp::lane_of_rank(__all, __first + __count - 1) + 1);
    }
    return __access::place(__access::make<coalesced_group>(__lanes), __rank / __size,
                           (__threads + __size - 1) / __size);
}

template <class _Group, class _Label>
__HEDDLE_DEVICE coalesced_group labeled_partition(const _Group &__parent, _Label __label)
{
    const lane_mask __all = __access::lanes(__parent), __lanes = __heddle::match(__all, __label);
    const lane_mask __first = __lanes & -__lanes,
                    __firsts = __ballot_sync(__all, __first == __detail::bit(__detail::lane()));
    return __access::place(__access::make<coalesced_group>(__lanes),
                           __detail::count(__firsts & (__first - 1)), __detail::count(__firsts));
}

template <class _Group> __HEDDLE_DEVICE coalesced_group binary_partition(const _Group &__parent, bool __side)
{
    const lane_mask __all = __access::lanes(__parent);
    const lane_mask __ayes = __ballot_sync(__all, __side), __noes = __ballot_sync(__all, !__side);
    return __access::place(__access::make<coalesced_group>(__side ? __ayes : __noes), __side, 2);
}

// clang-format off
__HEDDLE_BUILT_IN(grid_group, this_grid, (), __access::make<grid_group>())
__HEDDLE_BUILT_IN(thread_block, this_thread_block, (), __access::make<thread_block>())
template <unsigned _MostThreads>
__HEDDLE_BUILT_IN(thread_block, this_thread_block, (block_tile_memory<_MostThreads> &), this_thread_block())
__HEDDLE_BUILT_IN(coalesced_group, coalesced_threads, (), __access::make<coalesced_group>(__activemask()))
__HEDDLE_BUILT_IN(thread_block_tile<1>, this_thread, (), tiled_partition<1>(this_thread_block()))
template <class _Group> __HEDDLE_BUILT_IN(void, sync, (const _Group &__group), __group.sync())
template <class _Group> __HEDDLE_BUILT_IN(void, synchronize, (const _Group &__group), __group.sync())
template <class _Group> __HEDDLE_BUILT_IN(unsigned long long, thread_rank, (const _Group &__group), __group.thread_rank())
template <class _Group> __HEDDLE_BUILT_IN(unsigned long long, group_size, (const _Group &__group), __group.size())
    // clang-format on

    template <class _Group, class _Function, class... _Arguments>
    __HEDDLE_DEVICE
    void invoke_one(const _Group &__group, _Function &&__function, _Arguments &&...__arguments)
{
    if (__group.thread_rank() == 0)
        __function(static_cast<_Arguments &&>(__arguments)...);
}

template <class _Group, class _Function, class... _Arguments>
__HEDDLE_DEVICE auto invoke_one_broadcast(const _Group &__group, _Function &&__function,
                                          _Arguments &&...__arguments) ->
    typename std::decay<decltype(__function(__arguments...))>::type
{
    typename std::decay<decltype(__function(__arguments...))>::type __result{};
    if (__group.thread_rank() == 0)
        __result = __function(static_cast<_Arguments &&>(__arguments)...);
    return __group.shfl(__result, 0);
}

} // namespace cooperative_groups

#endif
#endif
