// Threads that wait for each other without a barrier: in a warp, in a block and across blocks.
#include <omp.h>
#include <ompx.h>
#include <stdbool.h>

#include "cases.h"

enum { TEAMS = 5, THREADS = 70, N = TEAMS * THREADS };

static void locks(void)
{
    int counts[TEAMS] = {0}, depths[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(counts, depths)
    {
        omp_lock_t lock;
        omp_nest_lock_t nest;
        omp_init_lock(&lock);
        omp_init_nest_lock(&nest);
#pragma omp parallel
        {
            int team = omp_get_team_num();
            omp_set_lock(&lock);
            counts[team]++;
            omp_unset_lock(&lock);
            while (!omp_test_lock(&lock)) {
            }
            counts[team]++;
            omp_unset_lock(&lock);
            omp_set_nest_lock(&nest);
            depths[team] += omp_test_nest_lock(&nest);
            omp_unset_nest_lock(&nest);
            omp_unset_nest_lock(&nest);
        }
        omp_destroy_lock(&lock);
        omp_destroy_nest_lock(&nest);
    }
    for (int team = 0; team < TEAMS; team++) {
        expect("counts", team, counts[team], 2 * THREADS);
        expect("depths", team, depths[team], 2 * THREADS);
    }
}

static void ordered_loops(void)
{
    int order[2][N], lengths[2] = {0};
#pragma omp target parallel num_threads(THREADS) map(from : order) map(lengths)
    {
#pragma omp for ordered schedule(dynamic, 3) nowait
        for (int i = 0; i < N; i++) {
#pragma omp ordered
            order[0][lengths[0]++] = i;
        }
#pragma omp for ordered
        for (long i = 0; i < N; i++) {
            if (i % 2 == 0) {
#pragma omp ordered
                order[1][lengths[1]++] = (int)i;
            }
        }
    }
    for (int loop = 0; loop < 2; loop++) {
        expect("lengths", loop, lengths[loop], N >> loop);
        for (int i = 0; i < lengths[loop]; i++)
            expect("order", i, order[loop][i], i << loop);
    }
}

static void spin_lock(void)
{
    int mutex = 0, count = 0;
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS) map(mutex, count)
    for (int i = 0; i < N; i++) {
        while (__sync_val_compare_and_swap(&mutex, 0, 1) != 0) {
        }
        count++;
        __atomic_store_n(&mutex, 0, __ATOMIC_RELEASE);
    }
    expect_equal(count, N);
}

// The form that was safe on GPUs whose warps ran in lockstep.
static void lock_inside_its_loop(void)
{
    int mutexes[3] = {0}, counts[3] = {0};
#pragma omp target teams ompx_bare num_teams(TEAMS) thread_limit(THREADS) map(mutexes, counts)
    {
        int which = ompx_thread_id_x() % 3;
        for (bool done = false; !done;) {
            if (__atomic_exchange_n(&mutexes[which], 1, __ATOMIC_ACQUIRE) == 0) {
                counts[which]++;
                done = true;
                __atomic_store_n(&mutexes[which], 0, __ATOMIC_RELEASE);
            }
        }
    }
    for (int i = 0; i < 3; i++)
        expect("counts", i, counts[i], TEAMS * (int)((THREADS + 2 - i) / 3));
}

// The turn passes from the last thread to the first, against the order in which threads start.
static void baton_through_volatile(void)
{
    int order[N];
#pragma omp target teams ompx_bare num_teams(TEAMS) thread_limit(THREADS) map(from : order)
    {
        static volatile int turn, position;
#pragma omp allocate(turn, position) allocator(omp_pteam_mem_alloc)
        int thread = ompx_thread_id_x();
        if (thread == 0)
            turn = THREADS - 1, position = 0;
        ompx_sync_block_acq_rel();
        while (turn != thread) {
        }
        order[ompx_block_id_x() * THREADS + position++] = thread;
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
        turn = thread - 1;
    }
    for (int i = 0; i < N; i++)
        expect("order", i, order[i], THREADS - 1 - i % THREADS);
}

static void first_warp_waits_for_last(void)
{
    int ready = 0, message = 0, got[32];
#pragma omp target parallel num_threads(96) map(ready, message) map(from : got)
    {
        int thread = omp_get_thread_num();
        if (thread == 95) {
            message = 42;
#pragma omp atomic write release
            ready = 1;
        } else if (thread < 32) {
            for (int seen = 0; !seen;) {
#pragma omp atomic read acquire
                seen = ready;
            }
            got[thread] = message + thread;
        }
    }
    for (int t = 0; t < 32; t++)
        expect("got", t, got[t], 42 + t);
}

// A chained scan. Blocks draw tickets, so each waits only for one that has started.
static void blocks_in_a_chain(void)
{
    enum { BLOCKS = 50 };
    int tickets = 0, prefixes[BLOCKS + 1] = {1}, got[BLOCKS * THREADS];
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(tickets, prefixes) \
    map(from : got)
    {
        static int block, before;
#pragma omp allocate(block, before) allocator(omp_pteam_mem_alloc)
        if (ompx_thread_id_x() == 0) {
            block = __atomic_fetch_add(&tickets, 1, __ATOMIC_RELAXED);
            do
                before = __atomic_load_n(&prefixes[block], __ATOMIC_ACQUIRE);
            while (before == 0);
            __atomic_store_n(&prefixes[block + 1], before + THREADS, __ATOMIC_RELEASE);
        }
        ompx_sync_block_acq_rel();
        got[block * THREADS + ompx_thread_id_x()] = before + ompx_thread_id_x();
    }
    for (int i = 0; i < BLOCKS * THREADS; i++)
        expect("got", i, got[i], i + 1);
}

// A sparse triangular solve with no levels: each row waits for the rows that it needs.
static void rows_wait_for_rows(void)
{
    int solved[N] = {0}, x[N], want[N];
#pragma omp target teams ompx_bare num_teams(TEAMS) thread_limit(THREADS) map(solved) map(from : x)
    {
        int row = ompx_block_id_x() * THREADS + ompx_thread_id_x(), sum = 1;
        for (int column = row / 2; column < row; column += 1 + row / 5) {
            while (!__atomic_load_n(&solved[column], __ATOMIC_ACQUIRE)) {
            }
            sum += x[column];
        }
        x[row] = sum % 1000;
        __atomic_store_n(&solved[row], 1, __ATOMIC_RELEASE);
    }
    for (int row = 0; row < N; row++) {
        int sum = 1;
        for (int column = row / 2; column < row; column += 1 + row / 5)
            sum += want[column];
        want[row] = sum % 1000;
        expect("x", row, x[row], want[row]);
    }
}

// A GPU keeps a small grid resident all at once, and programs build a barrier on that.
static void barrier_across_the_grid(void)
{
    enum { ROUNDS = 3 };
    int arrived = 0, cells[ROUNDS + 1][N];
    for (int i = 0; i < N; i++)
        cells[0][i] = i;
#pragma omp target teams ompx_bare num_teams(TEAMS) thread_limit(THREADS) map(arrived, cells)
    {
        int i = ompx_block_id_x() * THREADS + ompx_thread_id_x();
        for (int round = 1; round <= ROUNDS; round++) {
            cells[round][i] = cells[round - 1][(i + THREADS + 1) % N];
            ompx_sync_block_acq_rel();
            if (ompx_thread_id_x() == 0) {
                __atomic_fetch_add(&arrived, 1, __ATOMIC_ACQ_REL);
                while (__atomic_load_n(&arrived, __ATOMIC_ACQUIRE) < round * TEAMS) {
                }
            }
            ompx_sync_block_acq_rel();
        }
    }
    for (int i = 0; i < N; i++)
        expect("cells", i, cells[ROUNDS][i], (i + ROUNDS * (THREADS + 1)) % N);
}

static void iterations_wait_for_earlier_ones(void)
{
    enum { ROWS = 37, COLUMNS = 9 };
    long paths[ROWS][COLUMNS], want[ROWS][COLUMNS];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            want[i][j] = i && j ? want[i - 1][j] + want[i][j - 1] : 1;
#pragma omp target parallel for ordered(2) num_threads(20) map(from : paths)
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < COLUMNS; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
            paths[i][j] = i && j ? paths[i - 1][j] + paths[i][j - 1] : 1;
#pragma omp ordered depend(source)
        }
    }
    for (int i = 0; i < ROWS; i++)
        expect("paths", i, paths[i][COLUMNS - 1], want[i][COLUMNS - 1]);
}

// Two static loops of one length give each thread the same iterations, also if one is ordered.
static void ordered_static_loop_agrees(void)
{
    enum { COUNT = 300 };
    int plain[COUNT], ordered[COUNT];
#pragma omp target parallel num_threads(37) map(from : plain, ordered)
    {
#pragma omp for schedule(static) nowait
        for (int i = 0; i < COUNT; i++)
            plain[i] = omp_get_thread_num();
#pragma omp for schedule(static) ordered
        for (int i = 0; i < COUNT; i++)
            ordered[i] = omp_get_thread_num();
    }
    for (int i = 0; i < COUNT; i++)
        expect("owner", i, ordered[i], plain[i]);
}

// OpenMP promises no fairness, but a thread that is never let in would make this hang.
static void polling_in_critical_starves_nobody(void)
{
    int flag = 0;
#pragma omp target teams num_teams(1) thread_limit(91) map(flag)
#pragma omp parallel
    {
        for (int seen = omp_get_thread_num() != 10; !seen;) {
#pragma omp critical
            seen = flag;
        }
        for (int i = 0; i < 3 && omp_get_thread_num() == 90; i++) {
#pragma omp critical
            flag = i == 2;
        }
    }
    expect_equal(flag, 1);
}

// The checker must not forget the release when the thread goes on to update the word without one.
static void poll_by_update_after_a_release(void)
{
    int posts[2] = {0}, got[2], count = 0;
#pragma omp target teams ompx_bare num_teams(2) thread_limit(1) map(posts, count) map(from : got)
    {
        int block = ompx_block_id_x();
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
        posts[block] = block + 1;
        __atomic_fetch_add(&count, 1, __ATOMIC_ACQ_REL);
        while (__atomic_fetch_add(&count, 0, __ATOMIC_ACQUIRE) < 2) {
        }
        got[block] = posts[1 - block];
    }
    expect_equal(10 * got[0] + got[1], 21);
}

enum { WARP = 32 };

static int vote_after_different_barriers(int thread, int *cells)
{
    int seen;
    if (thread % 3) {
        cells[thread] = 1;
        ompx_sync_block_divergent(ompx_acq_rel);
        seen = cells[thread ^ WARP];
    } else {
        cells[thread] = 2;
        ompx_sync_block_divergent(ompx_acq_rel);
        seen = 2 * cells[thread ^ WARP];
    }
    return __builtin_popcountll(ompx_ballot_sync(~0UL, seen > 0));
}

static void lanes_rejoin_after_different_barriers(void)
{
    int cells[2 * WARP], bare[2 * WARP], in_region[2 * WARP];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(2 * WARP) map(from : cells, bare)
    {
        bare[ompx_thread_id_x()] = vote_after_different_barriers(ompx_thread_id_x(), cells);
    }
#pragma omp target parallel num_threads(2 * WARP) map(from : cells, in_region)
    in_region[omp_get_thread_num()] = vote_after_different_barriers(omp_get_thread_num(), cells);
    for (int thread = 0; thread < 2 * WARP; thread++) {
        expect("bare", thread, bare[thread], WARP);
        expect("in_region", thread, in_region[thread], WARP);
    }
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(iterations_wait_for_earlier_ones),
        CASE(locks),
        CASE(ordered_loops),
        CASE(spin_lock),
        CASE(lock_inside_its_loop),
        CASE(baton_through_volatile),
        CASE(first_warp_waits_for_last),
        CASE(blocks_in_a_chain),
        CASE(rows_wait_for_rows),
        CASE(barrier_across_the_grid),
        CASE(ordered_static_loop_agrees),
        CASE(polling_in_critical_starves_nobody),
        CASE(poll_by_update_after_a_release),
        CASE(lanes_rejoin_after_different_barriers),
    };
    return RUN_CASES(cases, argc, argv);
}
