/* Khronos's extensions for sub-groups: more types, functions for the active work-items only, clusters and
 * rotations. */
#include "../groups.clh"

SUB_GROUP_COLLECTIVES(char, CHAR_MIN, CHAR_MAX)
SUB_GROUP_COLLECTIVES(uchar, 0, UCHAR_MAX)
SUB_GROUP_COLLECTIVES(short, SHRT_MIN, SHRT_MAX)
SUB_GROUP_COLLECTIVES(ushort, 0, USHRT_MAX)
COLLECTIVES(half, -INFINITY, INFINITY)
SHUFFLES(half)

BUILT_IN int sub_group_elect(void)
{
    return __heddle_warp_lane() == (uint)__builtin_ctzl(active_lanes_in(SUB_GROUP_SIZE));
}

BUILT_IN int sub_group_non_uniform_any(int vote)
{
    return (__heddle_warp_ballot(__heddle_warp_active(), vote != 0) & lanes_in(SUB_GROUP_SIZE)) != 0;
}

BUILT_IN int sub_group_non_uniform_all(int vote)
{
    return !sub_group_non_uniform_any(!vote);
}

/* Of these lanes; -1 if there is none. */
HELPER int last_of(ulong lanes)
{
    return 63 - __builtin_clzg(lanes, 64);
}

HELPER int active_lane_before(uint width)
{
    return last_of(active_lanes_in(width) & ((1UL << __heddle_warp_lane()) - 1));
}

#define COMBINE_mul(a, b) ((a) * (b))
#define COMBINE_and(a, b) ((a) & (b))
#define COMBINE_or(a, b) ((a) | (b))
#define COMBINE_xor(a, b) ((a) ^ (b))

/* The active lanes form a list, in which each step doubles the distance that a link spans. */
#define AMONG_ACTIVE(type, operation, identity)                                                    \
    HELPER type active_inclusive_##operation(uint width, type value)                               \
    {                                                                                              \
        const ulong active = __heddle_warp_active();                                               \
        int link = active_lane_before(width);                                                      \
        _Pragma("nounroll") for (uint span = 1; span < width; span *= 2)                           \
        {                                                                                          \
            uint source = link < 0 ? __heddle_warp_lane() : (uint)link;                            \
            type earlier = from_lane(active, value, source);                                       \
            value = link < 0 ? value : (type)COMBINE_##operation(earlier, value);                  \
            link = from_lane(active, link, source);                                                \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
    BUILT_IN type sub_group_non_uniform_scan_inclusive_##operation(type value)                     \
    {                                                                                              \
        return active_inclusive_##operation(SUB_GROUP_SIZE, value);                                \
    }                                                                                              \
    BUILT_IN type sub_group_non_uniform_scan_exclusive_##operation(type value)                     \
    {                                                                                              \
        int link = active_lane_before(SUB_GROUP_SIZE);                                             \
        type earlier =                                                                             \
            from_lane(__heddle_warp_active(), active_inclusive_##operation(SUB_GROUP_SIZE, value), \
                      link < 0 ? __heddle_warp_lane() : (uint)link);                               \
        return link < 0 ? (type)(identity) : earlier;                                              \
    }                                                                                              \
    BUILT_IN type sub_group_clustered_reduce_##operation(type value, uint cluster)                 \
    {                                                                                              \
        uint width = __builtin_elementwise_min(cluster, SUB_GROUP_SIZE);                           \
        return from_lane(__heddle_warp_active(), active_inclusive_##operation(width, value),       \
                         (uint)last_of(active_lanes_in(width)));                                   \
    }                                                                                              \
    BUILT_IN type sub_group_non_uniform_reduce_##operation(type value)                             \
    {                                                                                              \
        return sub_group_clustered_reduce_##operation(value, SUB_GROUP_SIZE);                      \
    }

#define FOR_NUMBERS(type, least, greatest)                                                                  \
    FOR_OPERATIONS(AMONG_ACTIVE, type, least, greatest)                                                     \
    AMONG_ACTIVE(type, mul, 1)                                                                              \
    FOR_WIDTHS(VECTOR_BROADCAST, type, sub_group_broadcast)                                                 \
    BUILT_IN int sub_group_non_uniform_all_equal(type value)                                                \
    {                                                                                                       \
        return sub_group_non_uniform_all(value == sub_group_broadcast_first(value));                        \
    }                                                                                                       \
    BUILT_IN type sub_group_clustered_rotate(type value, int distance, uint cluster)                        \
    {                                                                                                       \
        uint width = __builtin_elementwise_min(cluster, SUB_GROUP_SIZE);                                    \
        return from_lane(__heddle_warp_active(), value, lane_of(width, member_in(width) + (uint)distance)); \
    }                                                                                                       \
    BUILT_IN type sub_group_rotate(type value, int distance)                                                \
    {                                                                                                       \
        return FROM_MEMBER(value, (own_member() + (uint)distance) % get_max_sub_group_size());              \
    }
#define FOR_INTEGERS(type, least, greatest) \
    FOR_NUMBERS(type, least, greatest)      \
    AMONG_ACTIVE(type, and, -1)             \
    AMONG_ACTIVE(type, or, 0)               \
    AMONG_ACTIVE(type, xor, 0)

/* A definition hides clang's own declarations of the same name. */
#define DECLARE_FOR(type)                                       \
    BUILT_IN type sub_group_broadcast(type value, uint member); \
    BUILT_IN type sub_group_broadcast_first(type value);

DECLARE_FOR(char)
DECLARE_FOR(uchar)
DECLARE_FOR(short)
DECLARE_FOR(ushort)
DECLARE_FOR(int)
DECLARE_FOR(uint)
DECLARE_FOR(long)
DECLARE_FOR(ulong)
DECLARE_FOR(float)
DECLARE_FOR(double)

FOR_INTEGERS(char, CHAR_MIN, CHAR_MAX)
FOR_INTEGERS(uchar, 0, UCHAR_MAX)
FOR_INTEGERS(short, SHRT_MIN, SHRT_MAX)
FOR_INTEGERS(ushort, 0, USHRT_MAX)
FOR_INTEGERS(int, INT_MIN, INT_MAX)
FOR_INTEGERS(uint, 0, UINT_MAX)
FOR_INTEGERS(long, LONG_MIN, LONG_MAX)
FOR_INTEGERS(ulong, 0, ULONG_MAX)
FOR_NUMBERS(half, -INFINITY, INFINITY)
FOR_NUMBERS(float, -INFINITY, INFINITY)
FOR_NUMBERS(double, -INFINITY, INFINITY)

#define LOGICAL_FORM(form, operation)                                            \
    BUILT_IN int sub_group_non_uniform_##form##_logical_##operation(int vote)    \
    {                                                                            \
        return sub_group_non_uniform_##form##_##operation((int)(vote != 0)) & 1; \
    }
#define LOGICAL(operation)                                                              \
    LOGICAL_FORM(reduce, operation)                                                     \
    LOGICAL_FORM(scan_inclusive, operation)                                             \
    LOGICAL_FORM(scan_exclusive, operation)                                             \
    BUILT_IN int sub_group_clustered_reduce_logical_##operation(int vote, uint cluster) \
    {                                                                                   \
        return sub_group_clustered_reduce_##operation((int)(vote != 0), cluster);       \
    }

LOGICAL(and)
LOGICAL(or)
LOGICAL(xor)
