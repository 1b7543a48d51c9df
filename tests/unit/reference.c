/* How the threads of the reference engine wait for each other. */
#include "grids.h"

enum { WHOLE_BLOCK = 0, WARP = HEDDLE_WARP_SIZE, MOST_THREADS = HEDDLE_MAX_BLOCK_THREADS + WARP };
static const uint32_t all_lanes = UINT32_MAX;

/* Threads that have reached the end of their kernel. */
static atomic_uint finished;

static bool launch(int workers, heddle_kernel_entry *run, uint32_t blocks, uint32_t threads)
{
    uint32_t extra = threads == MOST_THREADS ? WARP : 0;
    struct heddle_kernel_descriptor kernel = {.run = run,
                                              .shared_bytes = sizeof(uint32_t[MOST_THREADS]),
                                              .engine = HEDDLE_ENGINE_REFERENCE,
                                              .extra_threads = extra};
    finished = 0;
    return launch_on(workers, &kernel,
                     &(struct heddle_block){.size = {threads - extra, 1, 1}, .grid = {blocks, 1, 1}});
}

static void assert_all_finish(heddle_kernel_entry *run, uint32_t blocks, uint32_t threads)
{
    for (int workers = 1; workers <= 3; workers += 2) {
        assert_launched(launch(workers, run, blocks, threads));
        assert_int_equal(finished, blocks * threads);
    }
}

KERNEL(rotate)
{
    uint32_t *cells = (uint32_t *)shared, threads = block->size[0], value = thread + block->id[0];
    for (int round = 0; round < 3; round++) {
        cells[thread] = value;
        CALL(barrier, 0, WHOLE_BLOCK);
        value = cells[(thread + 1) % threads];
        CALL(barrier, 0, WHOLE_BLOCK);
    }
    REQUIRE(value == (thread + 3) % threads + block->id[0]);
    finished++;
}

TEST(barriers_hold_blocks_of_every_size)
{
    static const uint32_t sizes[] = {1, 2, 31, 32, 33, 100, 1024, MOST_THREADS};
    for (size_t i = 0; i < COUNT(sizes); i++)
        assert_all_finish(rotate, 5, sizes[i]);
}

KERNEL(leave_one_by_one)
{
    uint32_t *present = (uint32_t *)shared, threads = block->size[0], last_round = thread * 37 % threads;
    for (uint32_t round = 0; round <= last_round; round++) {
        *present = 0;
        CALL(barrier, 0, WHOLE_BLOCK);
        ++*present;
        CALL(barrier, 0, WHOLE_BLOCK);
        REQUIRE(*present == threads - round);
        CALL(barrier, 0, WHOLE_BLOCK);
    }
    finished++;
    if (thread % 2)
        CALL(exit_thread);
    REQUIRE(thread % 2 == 0);
}

TEST(threads_that_have_exited_hold_no_barrier_up)
{
    assert_all_finish(leave_one_by_one, 2, 100);
}

/* Warps 0 and 2 meet twice, by a count that rounds up, while the others wait for the whole block. */
KERNEL(meet_in_pairs)
{
    uint32_t *cells = (uint32_t *)shared, warp = thread / WARP;
    if (warp % 2 == 0) {
        cells[thread] = thread + block->id[0];
        CALL(barrier, 7, WARP + 1);
        uint32_t other = cells[thread ^ 2 * WARP];
        CALL(barrier, 7, WARP + 1);
        cells[thread] = other;
    }
    CALL(barrier, 0, WHOLE_BLOCK);
    REQUIRE(cells[thread % WARP] == thread % WARP + 2 * WARP + block->id[0]);
    finished++;
}

KERNEL(count_on_a_warp_that_exits)
{
    if (thread < WARP)
        CALL(barrier, 1, 2 * WARP);
    if (thread / WARP != 1)
        CALL(barrier, 0, WHOLE_BLOCK);
    finished++;
}

TEST(counted_barriers_count_whole_warps)
{
    assert_all_finish(meet_in_pairs, 3, 4 * WARP);
    assert_all_finish(count_on_a_warp_that_exits, 3, 3 * WARP);
}

static uint32_t lanes_of_warp(const struct heddle_block *block, uint32_t thread)
{
    uint32_t count = block->size[0] - thread / WARP * WARP;
    return count >= WARP ? all_lanes : (1U << count) - 1;
}

KERNEL(exchange_in_whole_warps)
{
    uint32_t lane = thread % WARP, live = lanes_of_warp(block, thread);
    bool has_neighbour = lane + 1 < WARP && (live >> (lane + 1) & 1);
    REQUIRE(CALL(shuffle, all_lanes, thread, lane + 1) == thread + has_neighbour);
    REQUIRE(CALL(ballot, all_lanes, lane % 2 * 5) == (live & 0xaaaaaaaa));
    if (lane < 16)
        REQUIRE(CALL(ballot, all_lanes, 1) == (live & 0xffff));
    finished++;
}

KERNEL(exchange_in_halves)
{
    uint32_t lane = thread % WARP, half = 0x55555555U << lane % 2;
    for (uint32_t round = 0; round <= lane % 2 * 3; round++) {
        REQUIRE(CALL(shuffle, half, thread + round, lane ^ 2) == (thread ^ 2) + round);
        REQUIRE(CALL(shuffle, half, thread, lane ^ 1) == thread);
        REQUIRE(CALL(ballot, half, 1) == half);
    }
    REQUIRE(CALL(ballot, all_lanes, 1) == all_lanes);
    finished++;
}

TEST(shuffles_and_ballots_join_the_live_lanes_of_their_mask)
{
    assert_all_finish(exchange_in_whole_warps, 2, 2 * WARP + 21);
    assert_all_finish(exchange_in_halves, 2, 2 * WARP);
}

KERNEL(diverge_and_reconverge)
{
    uint32_t lane = thread % WARP, live = lanes_of_warp(block, thread);
    if (lane % 2)
        REQUIRE(CALL(active_mask, 1) == (live & 0xaaaaaaaa));
    else
        REQUIRE(CALL(active_mask, 2) == (live & 0x55555555));
    for (uint32_t round = 0; round < lane; round++)
        REQUIRE(CALL(active_mask, 3) == (live & all_lanes << round << 1));
    for (volatile uint32_t round = 0; round < 5 * lane; round++)
        CALL(poll);
    REQUIRE(CALL(active_mask, 4) == live);
    finished++;
}

TEST(the_active_mask_is_the_lanes_at_one_call)
{
    assert_all_finish(diverge_and_reconverge, 2, WARP + 9);
}

static uint32_t polled(const struct heddle_block *block, atomic_uint *word)
{
    CALL(poll);
    return *word;
}

KERNEL(wait_for_a_lane_that_asks_for_its_mask)
{
    if (thread == 5)
        REQUIRE(CALL(active_mask, 9) == 1U << 5);
    else
        while (!polled(block, &finished))
            CALL(active_mask, 1);
    finished++;
}

KERNEL(count_tries_while_a_lane_asks_for_its_mask)
{
    if (thread == 1)
        REQUIRE(CALL(active_mask, 9) == 1U << 1);
    else
        for (volatile uint64_t tries = 0; !polled(block, &finished);)
            tries++;
    finished++;
}

TEST(spinning_lanes_do_not_hold_up_an_active_mask)
{
    assert_all_finish(wait_for_a_lane_that_asks_for_its_mask, 1, WARP);
    assert_all_finish(count_tries_while_a_lane_asks_for_its_mask, 1, 3);
}

KERNEL(finish_in_reverse)
{
    uint32_t later = (block->grid[0] - block->id[0]) * block->size[0] - 1 - thread;
    while (polled(block, &finished) != later)
        if (thread % 3 == 0)
            CALL(yield);
    finished++;
}

TEST(threads_may_wait_for_later_lanes_warps_and_blocks)
{
    assert_all_finish(finish_in_reverse, 1, 200);
    assert_all_finish(finish_in_reverse, 6, 40);
}

KERNEL(meet_across_the_grid)
{
    atomic_uint *arrived = block->launch_scratch;
    uint32_t *own = (uint32_t *)shared;
    *own = block->id[0];
    for (uint32_t round = 1; round <= 2; round++) {
        if (thread == 0)
            for (++*arrived; polled(block, arrived) < round * block->grid[0];)
                continue;
        CALL(barrier, 0, WHOLE_BLOCK);
    }
    REQUIRE(*own == block->id[0]);
    finished++;
}

KERNEL(meet_while_counting_tries)
{
    atomic_uint *arrived = block->launch_scratch;
    ++*arrived;
    for (volatile uint64_t tries = 0; polled(block, arrived) < block->grid[0];)
        tries++;
    finished++;
}

KERNEL(meet_with_barriers_in_the_loop)
{
    atomic_uint *arrived = block->launch_scratch;
    uint32_t *seen = (uint32_t *)shared;
    if (thread == 0)
        ++*arrived;
    for (bool met = false; !met;) {
        if (thread == 0)
            *seen = polled(block, arrived);
        CALL(barrier, 0, WHOLE_BLOCK);
        met = *seen == block->grid[0];
        CALL(barrier, 0, WHOLE_BLOCK);
    }
    finished++;
}

TEST(a_grid_that_meets_becomes_resident)
{
    assert_all_finish(meet_across_the_grid, 132, 64);
    assert_all_finish(meet_while_counting_tries, 8, 1);
    assert_all_finish(meet_with_barriers_in_the_loop, 8, WARP + 1);
    /* This would not end in any reasonable time if admission slowed down as blocks came in. */
    assert_launched(launch(1, meet_with_barriers_in_the_loop, 400, WARP + 1));
}

KERNEL(work_with_many_atomics)
{
    REQUIRE(finished / block->size[0] == block->id[0]);
    for (volatile int i = 0; i < 2000; i++)
        CALL(poll);
    finished++;
}

TEST(busy_blocks_are_not_taken_for_spinning_ones)
{
    assert_launched(launch(1, work_with_many_atomics, 3, 40));
}

KERNEL(split_between_barriers)
{
    CALL(barrier, thread < 40 ? 0 : 3, WHOLE_BLOCK);
}

KERNEL(shuffle_with_a_lane_at_a_barrier)
{
    if (thread == 9)
        CALL(barrier, 0, WHOLE_BLOCK);
    else
        CALL(shuffle, all_lanes, 0, 0);
}

KERNEL(use_barrier_16)
{
    CALL(barrier, HEDDLE_BARRIER_COUNT, WHOLE_BLOCK);
}

TEST(mistakes_in_waiting_are_errors_that_spare_the_next_launch)
{
    assert_false(launch(3, split_between_barriers, 9, 64));
    assert_contains(error.message,
                    "deadlock: thread 0 waits at barrier 0 while thread 40 waits at barrier 3");
    assert_false(launch(1, shuffle_with_a_lane_at_a_barrier, 1, WARP));
    assert_contains(error.message,
                    "thread 0 waits in a shuffle with the mask 0xffffffff while thread 9 waits at barrier 0");
    assert_false(launch(1, use_barrier_16, 1, 1));
    assert_contains(error.message, "Use the barriers 0 to 15.");
    assert_all_finish(rotate, 5, 64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(barriers_hold_blocks_of_every_size),
        cmocka_unit_test(threads_that_have_exited_hold_no_barrier_up),
        cmocka_unit_test(counted_barriers_count_whole_warps),
        cmocka_unit_test(shuffles_and_ballots_join_the_live_lanes_of_their_mask),
        cmocka_unit_test(the_active_mask_is_the_lanes_at_one_call),
        cmocka_unit_test(spinning_lanes_do_not_hold_up_an_active_mask),
        cmocka_unit_test(threads_may_wait_for_later_lanes_warps_and_blocks),
        cmocka_unit_test(a_grid_that_meets_becomes_resident),
        cmocka_unit_test(busy_blocks_are_not_taken_for_spinning_ones),
        cmocka_unit_test(mistakes_in_waiting_are_errors_that_spare_the_next_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
