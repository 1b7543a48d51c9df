#include "checks.clh"

#define LANE get_sub_group_local_id()
#define FIRST ((int)get_local_id(0) - (int)LANE)
#define SIZE get_sub_group_size()

int sum_below(int end)
{
    return end * (end - 1) / 2;
}

TEST(sizes_and_ids)
{
    uint id = get_local_id(0), count = get_local_size(0);
    uint most = get_max_sub_group_size();
    CHECK(LANE == id % most && get_sub_group_id() == id / most && SIZE == min(most, count - FIRST));
    CHECK(get_num_sub_groups() == (count + most - 1) / most &&
          get_enqueued_num_sub_groups() == (most == 64 ? 2 : 3));
    CHECK(sub_group_ballot_find_msb((uint4)-1) == most - 1);
}

TEST(collectives)
{
    int id = get_local_id(0);
    CHECK(sub_group_reduce_add(id) == sum_below(FIRST + SIZE) - sum_below(FIRST));
    CHECK(sub_group_scan_inclusive_add((long)id << 32) == (long)(sum_below(id + 1) - sum_below(FIRST)) << 32);
    CHECK(sub_group_scan_exclusive_min(-(double)id) == (LANE ? 1.0 - id : INFINITY));
    CHECK(sub_group_reduce_max((uint)id) == FIRST + SIZE - 1 &&
          sub_group_broadcast((float)id, 2) == FIRST + 2);
    int some = sub_group_any(LANE == 3), every = sub_group_all(LANE < 20);
    CHECK(some && !every == (SIZE > 20));
}

TEST(lanes_meet_again_after_a_branch)
{
    int value = 1;
    for (uint turn = 0; turn < LANE % 3; turn++)
        value += sub_group_ballot_bit_count(sub_group_ballot(1)) > 0;
    uint4 all = sub_group_ballot(1);
    CHECK(sub_group_ballot_bit_count(all) == SIZE);
    CHECK(sub_group_shuffle(value, 2) == 3);
}

TEST(shuffles)
{
    int id = get_local_id(0);
    CHECK(sub_group_shuffle((char)-id, SIZE - 1 - LANE) == -(FIRST + (int)(SIZE - 1 - LANE)));
    double partner = sub_group_shuffle_xor(id + 0.5, 1);
    short above = sub_group_shuffle_down((short)id, 2), below = sub_group_shuffle_up((short)id, 1);
    CHECK(((LANE ^ 1) >= SIZE || partner == (id ^ 1) + 0.5) && (LANE + 2 >= SIZE || above == id + 2) &&
          (!LANE || below == id - 1));
    CHECK(sub_group_non_uniform_broadcast((long3)(0, 0, id), 1).z == FIRST + 1);
}

TEST(ballots_in_a_branch)
{
    if (LANE % 2) {
        uint4 ballot = sub_group_ballot(LANE > 1);
        CHECK(all(ballot == ((uint4)(0xaaaaaaa8, 0xaaaaaaaa, 0, 0) &
                             (get_sub_group_lt_mask() | get_sub_group_ge_mask()))));
        CHECK(sub_group_broadcast_first((int)get_local_id(0)) == FIRST + 1);
        CHECK(sub_group_ballot_find_lsb(ballot) == 3 &&
              sub_group_ballot_find_msb(ballot) == SIZE - 1 - SIZE % 2);
        CHECK(sub_group_ballot_inclusive_scan(ballot) == LANE / 2 &&
              !sub_group_inverse_ballot(ballot) == (LANE == 1));
    }
}

TEST(a_sub_group_has_its_own_barrier)
{
    local int words[128];
    if (get_sub_group_id() == 1) {
        words[LANE] = LANE;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        CHECK(words[SIZE - 1 - LANE] == SIZE - 1 - LANE);
    }
}

TEST(work_group_collectives)
{
    int id = get_local_id(0), count = get_local_size(0);
    CHECK(work_group_reduce_add(id) == sum_below(count));
    CHECK(work_group_scan_exclusive_add((double)id) == sum_below(id));
    CHECK(work_group_scan_inclusive_max((long)id % 40) == min(id, 39));
    CHECK(work_group_broadcast(id * 3.0f, 33) == 99);
    int some = work_group_any(id == 35), every = work_group_all(id < 50);
    CHECK(some && !every == (count > 50));
}

/* The loop takes more turns than it gets before its lane is parked. */
TEST(a_sub_group_converges_after_a_long_loop)
{
    global int *next = (global int *)scratch + get_group_id(0) * 4 + get_sub_group_id();
    for (int round = 1; round <= OPAQUE(2); round++) {
        CHECK(sub_group_ballot_bit_count(sub_group_ballot(1)) == SIZE);
        if (LANE == round)
            while (atomic_inc(next) < round * 3000)
                ;
    }
}

TEST(a_sub_group_converges_after_a_lock)
{
    global atomic_int *lock = (global atomic_int *)scratch;
    while (atomic_exchange(lock, 1))
        ;
    scratch[1]++;
    atomic_store(lock, 0);
    CHECK(sub_group_shuffle_xor(LANE, 0) == LANE && sub_group_ballot_bit_count(sub_group_ballot(1)) == SIZE);
}
