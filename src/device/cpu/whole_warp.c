/* device/warp.h on the CPU. */
#include "device/cpu/primitives.h"

static uint64_t existing(uint64_t lanes)
{
    return __heddle_warp_size() == HEDDLE_WARP_SIZE ? (uint32_t)lanes : lanes;
}

uint32_t __heddle_warp_lane(void)
{
    return __heddle_lane();
}

uint64_t __heddle_warp_active(void)
{
    return __heddle_active_mask(0);
}

/* The engines' ballots may also report lanes that vote beside the caller under a mask of their own. */
uint64_t __heddle_warp_ballot(uint64_t lanes, uint32_t vote)
{
    return __heddle_ballot(existing(lanes), vote) & lanes;
}

uint32_t __heddle_warp_shuffle(uint64_t lanes, uint32_t value, uint32_t source)
{
    return __heddle_shuffle(existing(lanes), value, source & (__heddle_warp_size() - 1));
}

uint64_t __heddle_warp_match(uint64_t lanes, uint32_t value)
{
    uint64_t equal = 0;
#pragma nounroll
    for (uint32_t lane = 0; lane < __heddle_warp_size(); lane++)
        equal |= (uint64_t)(__heddle_warp_shuffle(lanes, value, lane) == value) << lane;
    return equal & __heddle_warp_ballot(lanes, true);
}
