// Threads that need a stack of their own: they wait or exit under recursion, or call alloca.
#include <gpuintrin.h>
#include <omp.h>
#include <ompx.h>
#include <stdbool.h>
#include <stdint.h>

#include "cases.h"

enum { WARP = 32, BLOCKS = 3, THREADS = 70, N = BLOCKS * THREADS };

#pragma omp begin declare target
struct visit {
    long depth, seen, thread;
};

static struct visit take_turn_at_depth(int *turn, int mine, struct visit so_far, int depth)
{
    if (depth > 0) {
        struct visit visit = take_turn_at_depth(turn, mine, so_far, depth - 1);
        visit.depth = 2 * visit.depth + 1;
        return visit;
    }
    while (__atomic_load_n(turn, __ATOMIC_ACQUIRE) != mine) {
    }
    so_far.seen = __atomic_fetch_add(turn, 1, __ATOMIC_RELEASE);
    so_far.thread = ompx_thread_id_x();
    return so_far;
}

static void count_leaves(int *count, int depth)
{
    if (depth == 0) {
#pragma omp critical
        ++*count;
        return;
    }
    count_leaves(count, depth - 1);
    count_leaves(count, depth / 2);
}

// It has no loop.
static int wait_by_recursion(const int *flag)
{
    return __atomic_load_n(flag, __ATOMIC_ACQUIRE) ? 1 : wait_by_recursion(flag) * 3 % 2;
}

static void sum_in_step(volatile int *cells, int lane, int distance)
{
    if (distance < WARP)
        sum_in_step(cells, lane, 2 * distance);
    cells[lane] += cells[lane + distance];
}

static int exit_at_depth(int depth, bool exits)
{
#ifdef __NVPTX__
    if (depth == 0 && exits)
        __gpu_exit();
#endif
    return depth == 0 ? 1 : 2 * exit_at_depth(depth - 1, exits) + depth % 2;
}

static int sum_of_own_array(int length)
{
    volatile int *cells = __builtin_alloca(length * sizeof *cells);
    for (int i = 0; i < length; i++)
        cells[i] = i;
    int sum = 0;
    for (int i = 0; i < length; i++)
        sum += cells[i];
    return sum;
}
#pragma omp end declare target

// The turn passes from the last thread of the grid to the first.
static void wait_under_recursion(void)
{
    int turn = 0;
    struct visit got[N];
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(turn) map(from : got)
    {
        int i = ompx_block_id_x() * THREADS + ompx_thread_id_x();
        got[i] = take_turn_at_depth(&turn, N - 1 - i, (struct visit){0}, i % 4);
    }
    for (int i = 0; i < N; i++) {
        expect("depth", i, got[i].depth, (1 << i % 4) - 1);
        expect("seen", i, got[i].seen, N - 1 - i);
        expect("thread", i, got[i].thread, i % THREADS);
    }
}

static void critical_under_recursion(void)
{
    int count = 0, depth = 3;
#pragma omp target teams distribute parallel for num_teams(BLOCKS) thread_limit(THREADS) map(count)
    for (int i = 0; i < N; i++)
        count_leaves(&count, depth);
    expect_equal(count, 6 * N);
}

static void recursion_that_waits(void)
{
    int flag = 0, got = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(flag, got)
    {
        if (ompx_thread_id_x() == 0)
            got = wait_by_recursion(&flag);
        if (ompx_thread_id_x() == THREADS - 1)
            __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
    }
    expect_equal(got, 1);
}

static void volatile_accesses_under_recursion(void)
{
    int cells[2 * WARP], distance = 1;
    for (int i = 0; i < 2 * WARP; i++)
        cells[i] = i;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(WARP) map(cells)
    sum_in_step(cells, WARP - 1 - ompx_thread_id_x(), distance);
    expect_equal(cells[0], 63 * 32);
}

static void exit_under_recursion(void)
{
    int got[N] = {0}, serial[N] = {0}, depth = 3;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(got)
    {
        int i = ompx_block_id_x() * THREADS + ompx_thread_id_x(), value = exit_at_depth(depth, i % 3 == 0);
        ompx_sync_block_acq_rel();
        got[i] = value;
    }
#pragma omp target teams num_teams(N) map(serial)
    serial[omp_get_team_num()] = exit_at_depth(depth, omp_get_team_num() % 3 == 0);
    for (int i = 0; i < N; i++) {
        expect("got", i, got[i], i % 3 ? 13 : 0);
        expect("serial", i, serial[i], i % 3 ? 13 : 0);
    }
}

static void alloca_across_a_barrier(void)
{
    int got[N];
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(from : got)
    {
        int i = ompx_block_id_x() * THREADS + ompx_thread_id_x();
        int *first = __builtin_alloca((i + 1) * sizeof *first);
        char *second = __builtin_alloca_with_align(i + 1, 8 * 256);
        for (int k = 0; k <= i; k++) {
            first[k] = i + k;
            second[k] = 1;
        }
        ompx_sync_block_acq_rel();
        got[i] = first[0] + first[i] + second[i / 2] + (int)((uintptr_t)second % 256);
#ifdef __NVPTX__
        got[i] += !__gpu_is_ptr_private(first) + __gpu_is_ptr_private(got);
#endif
    }
    for (int i = 0; i < N; i++)
        expect("got", i, got[i], 3 * i + 1);
}

// In all, the calls take several times what a thread has.
static void alloca_ends_with_its_function(void)
{
    enum { CALLS = 1000, LENGTH = 1000 };
    long got[4];
#pragma omp target parallel for num_threads(4) map(from : got)
    for (int i = 0; i < 4; i++) {
        got[i] = 0;
        for (int call = 0; call < CALLS; call++)
            got[i] += sum_of_own_array(LENGTH + i);
    }
    for (int i = 0; i < 4; i++)
        expect("got", i, got[i], (long)CALLS * (LENGTH + i) * (LENGTH + i - 1) / 2);
}

static void alloca_in_a_loop_gives_new_memory(void)
{
    int got[3], count = 3;
#pragma omp target parallel num_threads(1) map(from : got)
    {
        int *places[3];
        for (int i = 0; i < count; i++) {
            places[i] = __builtin_alloca(sizeof(int));
            *places[i] = i + 1;
        }
        for (int i = 0; i < count; i++)
            got[i] = *places[i];
    }
    for (int i = 0; i < count; i++)
        expect("got", i, got[i], i + 1);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(wait_under_recursion),          CASE(critical_under_recursion),
        CASE(recursion_that_waits),          CASE(volatile_accesses_under_recursion),
        CASE(exit_under_recursion),          CASE(alloca_across_a_barrier),
        CASE(alloca_ends_with_its_function), CASE(alloca_in_a_loop_gives_new_memory),
    };
    return RUN_CASES(cases, argc, argv);
}
