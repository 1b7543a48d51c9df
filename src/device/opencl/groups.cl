/* Sub-groups, and the usual collective functions of sub-groups and work-groups. */
#include "groups.clh"

HELPER uint enqueued_group_size(void)
{
    return (uint)(__ockl_get_enqueued_local_size(0) * __ockl_get_enqueued_local_size(1) *
                  __ockl_get_enqueued_local_size(2));
}

BUILT_IN uint get_sub_group_local_id(void)
{
    return own_member();
}

BUILT_IN uint get_sub_group_id(void)
{
    return number_of_part(SUB_GROUP_SIZE);
}

BUILT_IN uint get_num_sub_groups(void)
{
    return (group_size() + SUB_GROUP_SIZE - 1) / SUB_GROUP_SIZE;
}

BUILT_IN uint get_enqueued_num_sub_groups(void)
{
    return (enqueued_group_size() + SUB_GROUP_SIZE - 1) / SUB_GROUP_SIZE;
}

BUILT_IN uint get_max_sub_group_size(void)
{
    return __builtin_elementwise_min(enqueued_group_size(), SUB_GROUP_SIZE);
}

BUILT_IN uint get_sub_group_size(void)
{
    return count_members(SUB_GROUP_SIZE);
}

BUILT_IN void sub_group_barrier(cl_mem_fence_flags flags)
{
    __heddle_warp_ballot(lanes_in(SUB_GROUP_SIZE), true);
}

BUILT_IN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    atomic_work_item_fence(flags, memory_order_acq_rel, scope);
    sub_group_barrier(flags);
}

/* Votes */

BUILT_IN int sub_group_any(int vote)
{
    return __heddle_warp_ballot(lanes_in(SUB_GROUP_SIZE), vote != 0) != 0;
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
    return as_ballot((__heddle_warp_ballot(__heddle_warp_active(), vote != 0) & lanes_in(SUB_GROUP_SIZE)) >>
                     first_lane_in(SUB_GROUP_SIZE));
}

/* A ballot's bits count up to the largest sub-group's size, also in a smaller one. */
HELPER ulong lanes_of(uint4 ballot)
{
    return (ballot.x | (ulong)ballot.y << 32) & first_lanes(get_max_sub_group_size());
}

#define LANE_MASK(relation, lanes)                                     \
    BUILT_IN uint4 get_sub_group_##relation##_mask(void)               \
    {                                                                  \
        ulong own = 1UL << own_member();                               \
        return as_ballot((lanes) & first_lanes(get_sub_group_size())); \
    }

LANE_MASK(eq, own)
LANE_MASK(ge, -own)
LANE_MASK(gt, -own - own)
LANE_MASK(le, own + own - 1)
LANE_MASK(lt, own - 1)

BUILT_IN int sub_group_ballot_bit_extract(uint4 ballot, uint lane)
{
    return (lane < 32 ? ballot.x : ballot.y) >> lane % 32 & 1;
}

BUILT_IN int sub_group_inverse_ballot(uint4 ballot)
{
    return sub_group_ballot_bit_extract(ballot, own_member());
}

BUILT_IN uint sub_group_ballot_bit_count(uint4 ballot)
{
    return __builtin_popcountl(lanes_of(ballot));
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
