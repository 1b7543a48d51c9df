/* Sub-groups, which are warps, and the collective functions of sub-groups and work-groups.
 *
 * The functions that all work-items have to reach name all lanes, so that those meet again after a branch.
 * The others take the lanes that are active. */
#include "overloads.clh"

local ulong *__heddle_warp_words(void);

HELPER uint own_lane(void)
{
    return __heddle_warp_lane();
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
    return __builtin_elementwise_min(enqueued_group_size(), WARP_SIZE);
}

BUILT_IN uint get_sub_group_size(void)
{
    bool is_last = get_sub_group_id() == group_size() / WARP_SIZE;
    return is_last && group_size() % WARP_SIZE ? group_size() % WARP_SIZE : WARP_SIZE;
}

/* Votes */

BUILT_IN int sub_group_any(int vote)
{
    return __heddle_warp_ballot(ALL_LANES, vote != 0) != 0;
}

BUILT_IN int sub_group_all(int vote)
{
    return !sub_group_any(!vote);
}

HELPER uint4 as_ballot(ulong lanes)
{
    return (uint4)((uint)lanes, (uint)(lanes >> 32), 0, 0);
}

BUILT_IN uint4 sub_group_ballot(int vote)
{
    return as_ballot(__heddle_warp_ballot(__heddle_warp_active(), vote != 0));
}

HELPER ulong first_lanes(uint count)
{
    return ALL_LANES >> (64 - count);
}

/* A ballot's bits count up to the largest sub-group's size, also in a smaller one. */
HELPER ulong lanes_of(uint4 ballot)
{
    return (ballot.x | (ulong)ballot.y << 32) & first_lanes(get_max_sub_group_size());
}

#define LANE_MASK(relation, lanes)                                     \
    BUILT_IN uint4 get_sub_group_##relation##_mask(void)               \
    {                                                                  \
        ulong own = 1UL << own_lane();                                 \
        return as_ballot((lanes) & first_lanes(get_sub_group_size())); \
    }

LANE_MASK(eq, own)
LANE_MASK(ge, -own)
LANE_MASK(gt, -own - own)
LANE_MASK(le, own + own - 1)
LANE_MASK(lt, own - 1)

BUILT_IN int sub_group_ballot_bit_extract(uint4 ballot, uint lane)
{
    return (lane < 32 ? ballot.x : ballot.y) >> lane & 1;
}

BUILT_IN int sub_group_inverse_ballot(uint4 ballot)
{
    return sub_group_ballot_bit_extract(ballot, own_lane());
}

BUILT_IN uint sub_group_ballot_bit_count(uint4 ballot)
{
    return __builtin_popcountl(lanes_of(ballot) & first_lanes(get_sub_group_size()));
}

BUILT_IN uint sub_group_ballot_inclusive_scan(uint4 ballot)
{
    return sub_group_ballot_bit_count(ballot & get_sub_group_le_mask());
}

BUILT_IN uint sub_group_ballot_exclusive_scan(uint4 ballot)
{
    return sub_group_ballot_bit_count(ballot & get_sub_group_lt_mask());
}

BUILT_IN uint sub_group_ballot_find_lsb(uint4 ballot)
{
    return __builtin_ctzg(lanes_of(ballot), -1);
}

BUILT_IN uint sub_group_ballot_find_msb(uint4 ballot)
{
    return 63 - __builtin_clzg(lanes_of(ballot), 64);
}

/* Shuffles */

HELPER uint from_lane(ulong lanes, uint value, uint lane)
{
    return __heddle_warp_shuffle(lanes, value, lane);
}

HELPER ulong from_lane(ulong lanes, ulong value, uint lane)
{
    ulong low = from_lane(lanes, (uint)value, lane);
    return low | (ulong)from_lane(lanes, (uint)(value >> 32), lane) << 32;
}

#define FROM_LANE(type, to, back)                             \
    HELPER type from_lane(ulong lanes, type value, uint lane) \
    {                                                         \
        return back(from_lane(lanes, to(value), lane));       \
    }

FROM_LANE(char, (uint), (char))
FROM_LANE(uchar, (uint), (uchar))
FROM_LANE(short, (uint), (short))
FROM_LANE(ushort, (uint), (ushort))
FROM_LANE(int, as_uint, as_int)
FROM_LANE(long, as_ulong, as_long)
FROM_LANE(float, as_uint, as_float)
FROM_LANE(double, as_ulong, as_double)

#define SHUFFLE(type, name, source)                              \
    BUILT_IN type sub_group_##name(type value, uint operand)     \
    {                                                            \
        return from_lane(__heddle_warp_active(), value, source); \
    }
#define VECTOR_BROADCAST(width, type)                                                  \
    BUILT_IN type##width sub_group_non_uniform_broadcast(type##width value, uint lane) \
        ELEMENTWISE(type, width, sub_group_non_uniform_broadcast(value[i], lane))
#define SHUFFLES(type)                                         \
    SHUFFLE(type, shuffle, operand)                            \
    SHUFFLE(type, shuffle_xor, own_lane() ^ operand)           \
    SHUFFLE(type, shuffle_up, own_lane() - operand)            \
    SHUFFLE(type, shuffle_down, own_lane() + operand)          \
    SHUFFLE(type, non_uniform_broadcast, operand)              \
    FOR_WIDTHS(VECTOR_BROADCAST, type)                         \
    BUILT_IN type sub_group_broadcast_first(type value)        \
    {                                                          \
        ulong lanes = __heddle_warp_active();                  \
        return from_lane(lanes, value, __builtin_ctzl(lanes)); \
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
        _Pragma("unroll") for (uint distance = 1; distance < 64; distance *= 2)                             \
        {                                                                                                   \
            type earlier =                                                                                  \
                distance < WARP_SIZE ? from_lane(ALL_LANES, value, own_lane() - distance) : value;          \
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
