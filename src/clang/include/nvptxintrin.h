/* clang's functions for lanes have masks of 64 bits, but take a warp to have 32. These take their place. */
#include_next <nvptxintrin.h>

#ifndef __HEDDLE_NVPTXINTRIN_H
#define __HEDDLE_NVPTXINTRIN_H
#pragma omp begin declare target device_type(nohost)

uint32_t __heddle_lanes(void) __asm__("__heddle_warp_size") __attribute__((__const__));
uint32_t __heddle_own_lane(void) __asm__("__heddle_warp_lane") __attribute__((__const__));
uint64_t __heddle_active_lanes(void) __asm__("__heddle_warp_active");
uint64_t __heddle_vote(uint64_t, uint32_t) __asm__("__heddle_warp_ballot");
uint32_t __heddle_from_lane(uint64_t, uint32_t, uint32_t) __asm__("__heddle_warp_shuffle");
uint64_t __heddle_match(uint64_t, uint32_t) __asm__("__heddle_warp_match");

_DEFAULT_FN_ATTRS static __inline__ uint64_t __heddle_ballot_of(uint64_t __lanes, bool __vote)
{
    return __heddle_vote(__lanes, __vote);
}

_DEFAULT_FN_ATTRS static __inline__ void __heddle_sync_lanes(uint64_t __lanes)
{
    __heddle_vote(__lanes, 1);
}

_DEFAULT_FN_ATTRS static __inline__ uint32_t __heddle_from_first_lane(uint64_t __lanes, uint32_t __value)
{
    return __heddle_from_lane(__lanes, __value, __builtin_ffsll((long long)__lanes) - 1);
}

/* An index that the mask lacks gives 0. */
_DEFAULT_FN_ATTRS static __inline__ uint32_t __heddle_from_index(uint64_t __lanes, uint32_t __index,
                                                                 uint32_t __value, uint32_t __width)
{
    const uint32_t __other =
        __heddle_from_lane(__lanes, __value, (__heddle_own_lane() & -__width) | (__index & (__width - 1)));
    return __index < 64 && (__lanes >> __index & 1) ? __other : 0;
}

_DEFAULT_FN_ATTRS static __inline__ uint64_t __heddle_match_long(uint64_t __lanes, uint64_t __value)
{
    const uint64_t __low = __heddle_match(__lanes, (uint32_t)__value);
    return __low & __heddle_match(__lanes, (uint32_t)(__value >> 32));
}

_DEFAULT_FN_ATTRS static __inline__ uint64_t __heddle_match_all(uint64_t __lanes, uint64_t __value)
{
    const uint64_t __equal = __heddle_match_long(__lanes, __value);
    return __equal == __heddle_vote(__lanes, 1) ? __equal : 0;
}

#pragma omp end declare target

#define __gpu_num_lanes __heddle_lanes
#define __gpu_lane_id __heddle_own_lane
#define __gpu_lane_mask __heddle_active_lanes
#define __gpu_ballot __heddle_ballot_of
#define __gpu_sync_lane __heddle_sync_lanes
#define __gpu_read_first_lane_u32 __heddle_from_first_lane
#define __gpu_match_any_u32 __heddle_match
#define __gpu_match_any_u64 __heddle_match_long
#define __gpu_match_all_u32(lanes, value) __heddle_match_all(lanes, (uint32_t)(value))
#define __gpu_match_all_u64 __heddle_match_all
/* This is for the rest of clang's <gpuintrin.h>, where one function passes on only half of its mask. */
#define __gpu_shuffle_idx_u32(lanes, ...) __heddle_from_index(((void)(lanes), __lane_mask), __VA_ARGS__)
#endif
