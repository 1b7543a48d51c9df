// What the lanes of a warp keep while some of them wait, and where they meet again.
#include <ompx.h>
#include <stdbool.h>

#include "cases.h"

enum { WARP = 32, THREADS = 96 };

#pragma omp begin declare target
static void wait_for(const int *flag, int least)
{
    while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) < least) {
    }
}

static int active_lanes(void)
{
#ifdef __NVPTX__
    return (int)__nvvm_activemask();
#else
    return 0;
#endif
}

static void pass_on(int *flag)
{
    __atomic_fetch_add(flag, 1, __ATOMIC_RELEASE);
}
#pragma omp end declare target

// The threads come to the barrier one by one, last first, with values of each shape.
static void values_cross_a_wait_and_a_barrier(void)
{
    enum { WIDTH = 8, HEIGHT = 9, COUNT = WIDTH * HEIGHT, ROUNDS = 3 };
    int turn = 0, table[COUNT + ROUNDS], rounds = ROUNDS;
    long got[COUNT];
    for (int i = 0; i < COUNT + ROUNDS; i++)
        table[i] = i * i;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(WIDTH, HEIGHT) map(turn, table) map(from : got)
    {
        int thread = ompx_thread_id_y() * WIDTH + ompx_thread_id_x(), own[4] = {0};
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            int uniform = table[round + 1], of_row = table[ompx_thread_id_y()];
            unsigned linear = thread + uniform - 2;
            own[(thread + round) % 4] += round + 1;
            wait_for(&turn, (round + 1) * COUNT - 1 - thread);
            int seen = turn;
            pass_on(&turn);
            ompx_sync_block_acq_rel();
            sum += uniform + of_row + seen + own[thread % 4] + (long)linear;
            ompx_sync_block_acq_rel();
        }
        got[thread] = sum;
    }
    for (int thread = 0; thread < COUNT; thread++) {
        long want = 0;
        for (int round = 0; round < ROUNDS; round++)
            want += table[round + 1] + table[thread / WIDTH] + (round + 1) * COUNT - 1 - thread + 1 +
                    (long)(unsigned)(thread + table[round + 1] - 2);
        expect("got", thread, got[thread], want);
    }
}

// Each warp reads one address under a lock, so the warps read different values between two barriers.
static void warps_read_in_turn(void)
{
    int turn = 0, counter = 0, got[THREADS];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(turn, counter) map(from : got)
    {
        int thread = ompx_thread_id_x();
        wait_for(&turn, thread / WARP);
        int seen = counter;
        ompx_ballot_sync(~0UL, true);
        if (thread % WARP == 0) {
            counter = seen + 5;
            pass_on(&turn);
        }
        ompx_sync_block_acq_rel();
        got[thread] = seen;
    }
    for (int thread = 0; thread < THREADS; thread++)
        expect("got", thread, got[thread], thread / WARP * 5);
}

static void shuffle_after_a_wait(void)
{
    int turn = 0, got[THREADS];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(turn) map(from : got)
    {
        int thread = ompx_thread_id_x(), sum = 0;
        if (thread % 3 == 0) {
            wait_for(&turn, (THREADS - 1 - thread) / 3);
            sum = 1 + turn;
            pass_on(&turn);
        }
        for (int distance = WARP / 2; distance > 0; distance /= 2)
            sum += ompx_shfl_down_sync_i(~0UL, sum, distance, WARP);
        got[thread] = sum;
    }
    for (int first = 0; first < THREADS; first += WARP) {
        int want = 0;
        for (int thread = first; thread < first + WARP; thread++)
            want += thread % 3 ? 0 : 1 + (THREADS - 1 - thread) / 3;
        expect("got", first, got[first], want);
    }
}

// The lanes that leave hold up neither side.
static void votes_on_both_sides_of_lanes_that_exit(void)
{
    unsigned got[THREADS] = {0};
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS - 5) map(got)
    {
        int thread = ompx_thread_id_x();
        if (thread % 4 == 1)
            got[thread] = (unsigned)ompx_ballot_sync(~0UL, true);
        else if (thread % 4 == 2)
            got[thread] = ~(unsigned)ompx_ballot_sync(~0UL, thread % WARP < 8);
    }
    for (int thread = 0; thread < THREADS - 5; thread++) {
        unsigned votes = (0x22222222 | 0x44) & (thread < 2 * WARP ? ~0U : ~0U >> 5);
        expect("got", thread, got[thread], thread % 4 == 1 ? votes : thread % 4 == 2 ? ~votes : 0);
    }
}

// The loop takes more turns than it gets before its lanes are parked, and the others must not run ahead.
static void lanes_converge_after_a_long_loop(void)
{
    enum { ITEMS = 1000 };
    int next = 0, masks[WARP];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(WARP) map(next) map(from : masks)
    {
        int taken = 0;
        while (ompx_thread_id_x() == 5 && __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED) < ITEMS)
            taken++;
        masks[ompx_thread_id_x()] = active_lanes() + taken;
    }
    for (int lane = 0; lane < WARP; lane++)
        expect("masks", lane, masks[lane], lane == 5 ? ITEMS - 1 : -1);
}

// Most of the loop runs after its lanes have been parked.
static void search_that_may_be_called_off(void)
{
    enum { COUNT = 500003 };
    static int in[COUNT], out[COUNT];
    int stop = 0;
    for (int i = 0; i < COUNT; i++)
        in[i] = i % 101;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(stop, in, out)
    {
        for (int i = ompx_thread_id_x(); i < COUNT && !__atomic_load_n(&stop, __ATOMIC_RELAXED); i += THREADS)
            out[i] = in[i] + i;
    }
    for (int i = 0; i < COUNT; i++)
        expect("out", i, out[i], i % 101 + i);
}

#pragma omp begin declare target
static void meet(int id, int threads)
{
#ifdef __NVPTX__
    __nvvm_barrier_sync_cnt(id, threads);
#else
    (void)id, (void)threads;
#endif
}
#pragma omp end declare target

// Two warps hand values over at barriers of their own, while the third waits for the whole block.
static void barriers_with_a_count(void)
{
    enum { ROUNDS = 5 };
    int buffer[WARP], got[THREADS];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(from : buffer, got)
    {
        int thread = ompx_thread_id_x(), lane = thread % WARP, sum = 0;
        for (int round = 0; round < ROUNDS && thread / WARP == 2; round++) {
            buffer[lane] = round * lane;
            meet(1, 2 * WARP);
            meet(2, 2 * WARP);
        }
        for (int round = 0; round < ROUNDS && thread / WARP == 0; round++) {
            meet(1, 2 * WARP);
            sum += buffer[WARP - 1 - lane];
            meet(2, 2 * WARP);
        }
        ompx_sync_block_acq_rel();
        got[thread] = sum + buffer[1];
    }
    for (int thread = 0; thread < THREADS; thread++)
        expect("got", thread, got[thread], ROUNDS - 1 + (thread < WARP ? 10 * (WARP - 1 - thread) : 0));
}

static void one_barrier_with_and_without_a_count(void)
{
    int cells[THREADS], got[THREADS];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(from : cells, got)
    {
        int thread = ompx_thread_id_x();
        cells[thread] = thread;
        if (thread < WARP)
            meet(0, THREADS);
        else
            ompx_sync_block_divergent(ompx_acq_rel);
        got[thread] = cells[THREADS - 1 - thread];
    }
    for (int thread = 0; thread < THREADS; thread++)
        expect("got", thread, got[thread], THREADS - 1 - thread);
}

struct pair {
    int first, second;
};

// Each lane reads its neighbour's cell before any lane writes its own.
static void volatile_accesses_are_in_step(void)
{
    int cells[WARP];
    struct pair pairs[WARP];
    for (int lane = 0; lane < WARP; lane++)
        pairs[lane] = (struct pair){cells[lane] = lane, -lane};
#pragma omp target teams ompx_bare num_teams(1) thread_limit(WARP) map(cells)
    {
        volatile int *view = cells;
        view[ompx_thread_id_x()] = view[(ompx_thread_id_x() + WARP - 1) % WARP];
    }
#pragma omp target teams ompx_bare num_teams(1) thread_limit(WARP) map(pairs)
    {
        volatile struct pair *view = pairs;
        view[ompx_thread_id_x()] = view[(ompx_thread_id_x() + WARP - 1) % WARP];
    }
    for (int lane = 0; lane < WARP; lane++) {
        expect("cells", lane, cells[lane], (lane + WARP - 1) % WARP);
        expect("pairs", lane, pairs[lane].second, -((lane + WARP - 1) % WARP));
    }
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(values_cross_a_wait_and_a_barrier),
        CASE(warps_read_in_turn),
        CASE(shuffle_after_a_wait),
        CASE(votes_on_both_sides_of_lanes_that_exit),
        CASE(lanes_converge_after_a_long_loop),
        CASE(search_that_may_be_called_off),
        CASE(barriers_with_a_count),
        CASE(one_barrier_with_and_without_a_count),
        CASE(volatile_accesses_are_in_step),
    };
    return RUN_CASES(cases, argc, argv);
}
