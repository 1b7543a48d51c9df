/* Sub-groups, which are warps, and the collective functions of sub-groups and work-groups.
 *
 * The functions that all work-items have to reach name all lanes, so that those meet again after a branch.
 * The others take the lanes that are active. */
#include "overloads.clh"

local ulong *__heddle_warp_words(void);

HELPER uint own_lane(void)
{
    return __nvvm_read_ptx_sreg_laneid();
}

HELPER uint group_size(void)
{
    return (uint)(__ockl_get_local_size(0) * __ockl_get_local_size(1) * __ockl_get_local_size(2));
}

HELPER uint enqueued_group_size(void)
{
    return (uint)(__ockl_get_enqueued_local_size(0) * __ockl_get_enqueued_local_size(1) *
                  __ockl_get_enqueued_local_size(2));
}

BUILT_IN uint get_sub_group_local_id(void)
{
    return own_lane();
}

BUILT_IN uint get_sub_group_id(void)
{
    return (uint)__ockl_get_local_linear_id() / WARP_SIZE;
}

BUILT_IN uint get_num_sub_groups(void)
{
    return (group_size() + WARP_SIZE - 1) / WARP_SIZE;
}

BUILT_IN uint get_enqueued_num_sub_groups(void)
{
    return (enqueued_group_size() + WARP_SIZE - 1) / WARP_SIZE;
}

BUILT_IN uint get_max_sub_group_size(void)
{
    return __builtin_elementwise_min(enqueued_group_size(), (uint)WARP_SIZE);
}

BUILT_IN uint get_sub_group_size(void)
{
    bool is_last = get_sub_group_id() == group_size() / WARP_SIZE;
    return is_last && group_size() % WARP_SIZE ? group_size() % WARP_SIZE : WARP_SIZE;
}

/* Votes */

BUILT_IN int sub_group_all(int vote)
{
    return __nvvm_vote_all_sync(ALL_LANES, vote);
}

BUILT_IN int sub_group_any(int vote)
{
    return __nvvm_vote_any_sync(ALL_LANES, vote);
}

BUILT_IN uint4 sub_group_ballot(int vote)
{
    return (uint4)(__nvvm_vote_ballot_sync(__nvvm_activemask(), vote), 0, 0, 0);
}

HELPER uint existing_lanes(void)
{
    return ALL_LANES >> (WARP_SIZE - get_sub_group_size());
}

#define LANE_MASK(relation)                                                                     \
    BUILT_IN uint4 get_sub_group_##relation##_mask(void)                                        \
    {                                                                                           \
        return (uint4)(__nvvm_read_ptx_sreg_lanemask_##relation() & existing_lanes(), 0, 0, 0); \
    }

LANE_MASK(eq)
LANE_MASK(ge)
LANE_MASK(gt)
LANE_MASK(le)
LANE_MASK(lt)

BUILT_IN int sub_group_ballot_bit_extract(uint4 ballot, uint lane)
{
    return ballot.x >> lane & 1;
}

BUILT_IN int sub_group_inverse_ballot(uint4 ballot)
{
    return sub_group_ballot_bit_extract(ballot, own_lane());
}

BUILT_IN uint sub_group_ballot_bit_count(uint4 ballot)
{
    return __builtin_popcount(ballot.x & existing_lanes());
}

BUILT_IN uint sub_group_ballot_inclusive_scan(uint4 ballot)
{
    return __builtin_popcount(ballot.x & get_sub_group_le_mask().x);
}

BUILT_IN uint sub_group_ballot_exclusive_scan(uint4 ballot)
{
    return __builtin_popcount(ballot.x & get_sub_group_lt_mask().x);
}

BUILT_IN uint sub_group_ballot_find_lsb(uint4 ballot)
{
    return __builtin_ctzg(ballot.x & existing_lanes(), -1);
}

BUILT_IN uint sub_group_ballot_find_msb(uint4 ballot)
{
    return WARP_SIZE - 1 - __builtin_clzg(ballot.x & existing_lanes(), WARP_SIZE);
}

/* Shuffles */

HELPER uint from_lane(uint lanes, uint value, uint lane)
{
    return __nvvm_shfl_sync_idx_i32(lanes, value, lane, WARP_SIZE - 1);
}

HELPER ulong from_lane(uint lanes, ulong value, uint lane)
{
    ulong low = from_lane(lanes, (uint)value, lane);
    return low | (ulong)from_lane(lanes, (uint)(value >> 32), lane) << 32;
}

#define FROM_LANE(type, to, back)                            \
    HELPER type from_lane(uint lanes, type value, uint lane) \
    {                                                        \
        return back(from_lane(lanes, to(value), lane));      \
    }

FROM_LANE(char, (uint), (char))
FROM_LANE(uchar, (uint), (uchar))
FROM_LANE(short, (uint), (short))
FROM_LANE(ushort, (uint), (ushort))
FROM_LANE(int, as_uint, as_int)
FROM_LANE(long, as_ulong, as_long)
FROM_LANE(float, as_uint, as_float)
FROM_LANE(double, as_ulong, as_double)

#define SHUFFLE(type, name, source)                           \
    BUILT_IN type sub_group_##name(type value, uint operand)  \
    {                                                         \
        return from_lane(__nvvm_activemask(), value, source); \
    }
#define VECTOR_BROADCAST(width, type)                                                  \
    BUILT_IN type##width sub_group_non_uniform_broadcast(type##width value, uint lane) \
        ELEMENTWISE(type, width, sub_group_non_uniform_broadcast(value[i], lane))
#define SHUFFLES(type)                                        \
    SHUFFLE(type, shuffle, operand)                           \
    SHUFFLE(type, shuffle_xor, own_lane() ^ operand)          \
    SHUFFLE(type, shuffle_up, own_lane() - operand)           \
    SHUFFLE(type, shuffle_down, own_lane() + operand)         \
    SHUFFLE(type, non_uniform_broadcast, operand)             \
    FOR_WIDTHS(VECTOR_BROADCAST, type)                        \
    BUILT_IN type sub_group_broadcast_first(type value)       \
    {                                                         \
        uint lanes = __nvvm_activemask();                     \
        return from_lane(lanes, value, __builtin_ctz(lanes)); \
    }

SHUFFLES(char)
SHUFFLES(uchar)
SHUFFLES(short)
SHUFFLES(ushort)
SHUFFLES(int)
SHUFFLES(uint)
SHUFFLES(long)
SHUFFLES(ulong)
SHUFFLES(float)
SHUFFLES(double)

/* Collectives */

#define COMBINE_add(a, b) ((a) + (b))
#define COMBINE_min(a, b) __builtin_elementwise_min(a, b)
#define COMBINE_max(a, b) __builtin_elementwise_max(a, b)

#define COLLECTIVES_FOR(type, operation, identity)                                                          \
    BUILT_IN type sub_group_scan_inclusive_##operation(type value)                                          \
    {                                                                                                       \
        _Pragma("unroll") for (uint distance = 1; distance < WARP_SIZE; distance *= 2)                      \
        {                                                                                                   \
            type earlier = from_lane(ALL_LANES, value, own_lane() - distance);                              \
            value = own_lane() >= distance ? COMBINE_##operation(earlier, value) : value;                   \
        }                                                                                                   \
        return value;                                                                                       \
    }                                                                                                       \
    BUILT_IN type sub_group_scan_exclusive_##operation(type value)                                          \
    {                                                                                                       \
        type earlier = from_lane(ALL_LANES, sub_group_scan_inclusive_##operation(value), own_lane() - 1);   \
        return own_lane() ? earlier : identity;                                                             \
    }                                                                                                       \
    BUILT_IN type sub_group_reduce_##operation(type value)                                                  \
    {                                                                                                       \
        return from_lane(ALL_LANES, sub_group_scan_inclusive_##operation(value), get_sub_group_size() - 1); \
    }                                                                                                       \
    /* Of all the values of the first `count` sub-groups. */                                                \
    HELPER type total_##operation(type value, uint count)                                                   \
    {                                                                                                       \
        local type *totals = (local type *)__heddle_warp_words();                                           \
        type own = sub_group_reduce_##operation(value), total = identity;                                   \
        if (own_lane() == 0)                                                                                \
            totals[get_sub_group_id()] = own;                                                               \
        __syncthreads();                                                                                    \
        _Pragma("nounroll") for (uint i = 0; i < count; i++) total = COMBINE_##operation(total, totals[i]); \
        __syncthreads();                                                                                    \
        return total;                                                                                       \
    }                                                                                                       \
    BUILT_IN type work_group_reduce_##operation(type value)                                                 \
    {                                                                                                       \
        return total_##operation(value, get_num_sub_groups());                                              \
    }                                                                                                       \
    BUILT_IN type work_group_scan_inclusive_##operation(type value)                                         \
    {                                                                                                       \
        type before = total_##operation(value, get_sub_group_id());                                         \
        return COMBINE_##operation(before, sub_group_scan_inclusive_##operation(value));                    \
    }                                                                                                       \
    BUILT_IN type work_group_scan_exclusive_##operation(type value)                                         \
    {                                                                                                       \
        type before = total_##operation(value, get_sub_group_id());                                         \
        return COMBINE_##operation(before, sub_group_scan_exclusive_##operation(value));                    \
    }

#define COLLECTIVES(type, least, greatest)                                       \
    COLLECTIVES_FOR(type, add, (type)0)                                          \
    COLLECTIVES_FOR(type, min, (type)(greatest))                                 \
    COLLECTIVES_FOR(type, max, (type)(least))                                    \
    BUILT_IN type sub_group_broadcast(type value, uint lane)                     \
    {                                                                            \
        return from_lane(ALL_LANES, value, lane);                                \
    }                                                                            \
    BUILT_IN type work_group_broadcast(type value, size_t x, size_t y, size_t z) \
    {                                                                            \
        local type *word = (local type *)__heddle_warp_words();                  \
        if (__ockl_get_local_linear_id() ==                                      \
            (z * __ockl_get_local_size(1) + y) * __ockl_get_local_size(0) + x)   \
            *word = value;                                                       \
        __syncthreads();                                                         \
        value = *word;                                                           \
        __syncthreads();                                                         \
        return value;                                                            \
    }                                                                            \
    BUILT_IN type work_group_broadcast(type value, size_t x, size_t y)           \
    {                                                                            \
        return work_group_broadcast(value, x, y, 0);                             \
    }                                                                            \
    BUILT_IN type work_group_broadcast(type value, size_t x)                     \
    {                                                                            \
        return work_group_broadcast(value, x, 0, 0);                             \
    }

COLLECTIVES(int, INT_MIN, INT_MAX)
COLLECTIVES(uint, 0, UINT_MAX)
COLLECTIVES(long, LONG_MIN, LONG_MAX)
COLLECTIVES(ulong, 0, ULONG_MAX)
COLLECTIVES(float, -INFINITY, INFINITY)
COLLECTIVES(double, -INFINITY, INFINITY)

BUILT_IN int work_group_all(int vote)
{
    return __nvvm_bar0_and(vote);
}

BUILT_IN int work_group_any(int vote)
{
    return __nvvm_bar0_or(vote);
}
