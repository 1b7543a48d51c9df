/* NVIDIA's warp operations, as the PTX manual defines them. A result with a predicate carries it in bit 32.
 */
#include "device/cpu/primitives.h"

enum { LANE_BITS = HEDDLE_WARP_SIZE - 1, SEGMENT_SHIFT = 8, PREDICATE_SHIFT = 32 };
enum shuffle_mode { SHUFFLE_up, SHUFFLE_down, SHUFFLE_bfly, SHUFFLE_idx };

static EXPANDED uint32_t start_of_half(void)
{
    return __heddle_lane() & (__heddle_warp_size() - HEDDLE_WARP_SIZE);
}

static EXPANDED uint32_t from_whole(uint64_t lanes)
{
    return start_of_half() ? (uint32_t)(lanes >> HEDDLE_WARP_SIZE) : (uint32_t)lanes;
}

static EXPANDED uint64_t to_whole(uint32_t lanes)
{
    return (uint64_t)lanes << start_of_half();
}

static EXPANDED uint32_t shuffle_in_half(uint32_t lanes, uint32_t value, uint32_t source)
{
    return __heddle_shuffle(to_whole(lanes), value, start_of_half() + source);
}

/* `control` holds a clamp in its low bits and, from bit 8 on, the lane bits that pick a segment. */
static EXPANDED uint64_t shuffle(enum shuffle_mode mode, uint32_t lanes, uint32_t value, uint32_t operand,
                                 uint32_t control)
{
    int32_t lane = (int32_t)lane_in_half(), amount = (int32_t)(operand & LANE_BITS);
    int32_t segment = (int32_t)(control >> SEGMENT_SHIFT & LANE_BITS);
    int32_t bound = (lane & segment) | ((int32_t)(control & LANE_BITS) & ~segment);
    int32_t source = (lane & segment) | (amount & ~segment);
    if (mode == SHUFFLE_up)
        source = lane - amount;
    else if (mode == SHUFFLE_down)
        source = lane + amount;
    else if (mode == SHUFFLE_bfly)
        source = lane ^ amount;
    bool in_range = mode == SHUFFLE_up ? source >= bound : source <= bound;
    return (uint64_t)in_range << PREDICATE_SHIFT |
           shuffle_in_half(lanes, value, (uint32_t)(in_range ? source : lane));
}

#define DEFINE_SHUFFLE(mode)                                                                          \
    uint64_t __heddle_nvvm_shfl_sync_##mode##_i32p(uint32_t lanes, uint32_t value, uint32_t operand,  \
                                                   uint32_t control)                                  \
    {                                                                                                 \
        return shuffle(SHUFFLE_##mode, lanes, value, operand, control);                               \
    }                                                                                                 \
    uint64_t __heddle_nvvm_shfl_sync_##mode##_f32p(uint32_t lanes, float value, uint32_t operand,     \
                                                   uint32_t control)                                  \
    {                                                                                                 \
        return shuffle(SHUFFLE_##mode, lanes, __builtin_bit_cast(uint32_t, value), operand, control); \
    }                                                                                                 \
    uint32_t __heddle_nvvm_shfl_sync_##mode##_i32(uint32_t lanes, uint32_t value, uint32_t operand,   \
                                                  uint32_t control)                                   \
    {                                                                                                 \
        return (uint32_t)shuffle(SHUFFLE_##mode, lanes, value, operand, control);                     \
    }                                                                                                 \
    float __heddle_nvvm_shfl_sync_##mode##_f32(uint32_t lanes, float value, uint32_t operand,         \
                                               uint32_t control)                                      \
    {                                                                                                 \
        return __builtin_bit_cast(                                                                    \
            float, (uint32_t)__heddle_nvvm_shfl_sync_##mode##_f32p(lanes, value, operand, control));  \
    }

DEFINE_SHUFFLE(up)
DEFINE_SHUFFLE(down)
DEFINE_SHUFFLE(bfly)
DEFINE_SHUFFLE(idx)

uint32_t __heddle_nvvm_activemask(void)
{
    return from_whole(__heddle_active_mask(0));
}

/* The engines' ballots may also report lanes that vote beside the caller under a mask of their own. */
uint32_t __heddle_nvvm_vote_ballot_sync(uint32_t lanes, bool vote)
{
    return from_whole(__heddle_ballot(to_whole(lanes), vote)) & lanes;
}

static uint32_t lanes_present(uint32_t lanes)
{
    return __heddle_nvvm_vote_ballot_sync(lanes, true);
}

void __heddle_nvvm_bar_warp_sync(uint32_t lanes)
{
    lanes_present(lanes);
}

bool __heddle_nvvm_vote_any_sync(uint32_t lanes, bool vote)
{
    return __heddle_nvvm_vote_ballot_sync(lanes, vote) != 0;
}

bool __heddle_nvvm_vote_all_sync(uint32_t lanes, bool vote)
{
    return !__heddle_nvvm_vote_any_sync(lanes, !vote);
}

bool __heddle_nvvm_vote_uni_sync(uint32_t lanes, bool vote)
{
    uint32_t ayes = __heddle_nvvm_vote_ballot_sync(lanes, vote);
    uint32_t noes = __heddle_nvvm_vote_ballot_sync(lanes, !vote);
    return ayes == 0 || noes == 0;
}

uint32_t __heddle_nvvm_match_any_sync_i32(uint32_t lanes, uint32_t value)
{
    uint32_t equal = 0;
#pragma nounroll
    for (uint32_t lane = 0; lane < HEDDLE_WARP_SIZE; lane++)
        equal |= (uint32_t)(shuffle_in_half(lanes, value, lane) == value) << lane;
    return equal & lanes_present(lanes);
}

uint32_t __heddle_nvvm_match_any_sync_i64(uint32_t lanes, uint64_t value)
{
    uint32_t low = __heddle_nvvm_match_any_sync_i32(lanes, (uint32_t)value);
    return low & __heddle_nvvm_match_any_sync_i32(lanes, (uint32_t)(value >> 32));
}

uint64_t __heddle_nvvm_match_all_sync_i64p(uint32_t lanes, uint64_t value)
{
    uint32_t equal = __heddle_nvvm_match_any_sync_i64(lanes, value);
    return equal == lanes_present(lanes) ? 1ULL << PREDICATE_SHIFT | equal : 0;
}

uint64_t __heddle_nvvm_match_all_sync_i32p(uint32_t lanes, uint32_t value)
{
    uint32_t equal = __heddle_nvvm_match_any_sync_i32(lanes, value);
    return equal == lanes_present(lanes) ? 1ULL << PREDICATE_SHIFT | equal : 0;
}

#define DEFINE_REDUCTION(name, type, combined)                                       \
    type __heddle_nvvm_redux_sync_##name(type value, uint32_t lanes)                 \
    {                                                                                \
        uint32_t others = lanes_present(lanes) & ~(1U << lane_in_half());            \
        type total = value;                                                          \
        _Pragma("nounroll") for (uint32_t lane = 0; lane < HEDDLE_WARP_SIZE; lane++) \
        {                                                                            \
            type other = (type)shuffle_in_half(lanes, (uint32_t)value, lane);        \
            if (others >> lane & 1)                                                  \
                total = (combined);                                                  \
        }                                                                            \
        return total;                                                                \
    }

DEFINE_REDUCTION(add, uint32_t, total + other)
DEFINE_REDUCTION(and, uint32_t, (total & other))
DEFINE_REDUCTION(or, uint32_t, total | other)
DEFINE_REDUCTION(xor, uint32_t, total ^ other)
DEFINE_REDUCTION(min, int32_t, __builtin_elementwise_min(total, other))
DEFINE_REDUCTION(max, int32_t, __builtin_elementwise_max(total, other))
DEFINE_REDUCTION(umin, uint32_t, __builtin_elementwise_min(total, other))
DEFINE_REDUCTION(umax, uint32_t, __builtin_elementwise_max(total, other))
