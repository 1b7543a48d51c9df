/* device/warp.h on an NVIDIA GPU. */
#include "device/warp.h"
#include "abi/kernel.h"

uint32_t __heddle_warp_lane(void)
{
    return __nvvm_read_ptx_sreg_laneid();
}

uint64_t __heddle_warp_active(void)
{
    return __nvvm_activemask();
}

uint64_t __heddle_warp_ballot(uint64_t lanes, uint32_t vote)
{
    return __nvvm_vote_ballot_sync((uint32_t)lanes, vote);
}

uint32_t __heddle_warp_shuffle(uint64_t lanes, uint32_t value, uint32_t source)
{
    return __nvvm_shfl_sync_idx_i32((uint32_t)lanes, (int)value, (int)source, HEDDLE_WARP_SIZE - 1);
}

uint64_t __heddle_warp_match(uint64_t lanes, uint32_t value)
{
    return __nvvm_match_any_sync_i32((uint32_t)lanes, value);
}
