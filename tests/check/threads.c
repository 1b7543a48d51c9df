// Races and meetings. With the argument "bug", each case has the bugs that its lines are marked with.
// "stuck", "spin" and "cycle" each end the program.
#include <omp.h>
#include <ompx.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "expect.h"

enum { BLOCKS = 6, THREADS = 64, N = BLOCKS * THREADS };

static void last_block_adds_up(int bug)
{
    int parts[N], arrived = 0, total = 0;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(alloc : parts) \
    map(arrived, total)
    {
        static int is_last;
#pragma omp allocate(is_last) allocator(omp_pteam_mem_alloc)
        int t = ompx_thread_id_x();
        parts[ompx_block_id_x() * THREADS + t] = 1; // bug: data-race
        if (!bug)
            __atomic_thread_fence(__ATOMIC_SEQ_CST);
        ompx_sync_block_acq_rel();
        if (t == 0)
            is_last = __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED) == BLOCKS - 1;
        ompx_sync_block_acq_rel();
        for (int i = t; is_last && i < N; i += THREADS)
            __atomic_fetch_add(&total, parts[i], __ATOMIC_RELAXED); // bug: data-race
    }
    expect_equal(total, N);
}

// Handing out chunks on demand orders nothing, and does not leave them all to one thread.
static void chunks_on_demand(int bug)
{
    int cells[N + 1] = {0}, tickets[N], next = 0;
#pragma omp target parallel for num_threads(THREADS) schedule(dynamic) map(cells, tickets, next)
    for (int i = 0; i < N; i++) {
        tickets[i] = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED);
        cells[i] = cells[i + bug] + 1; // bug: data-race
    }
    expect_equal(next, N);
}

static int is_last_to_arrive(int *arrived)
{
    int before;
#pragma omp atomic capture
    before = (*arrived)++;
    return before == BLOCKS - 1;
}

static void constructs_imply_a_flush(int bug)
{
    int parts[N], arrived = 0, total = 0;
#pragma omp target teams num_teams(BLOCKS) thread_limit(THREADS) map(alloc : parts) map(arrived, total)
    {
        int *own = parts + omp_get_team_num() * THREADS;
#pragma omp parallel for
        for (int i = 0; i < THREADS; i++)
            own[i] = 1;
        if (bug)
            own[0] = 1; // bug: data-race
        for (int i = is_last_to_arrive(&arrived) ? 0 : N; i < N; i++)
            total += parts[i]; // bug: data-race
    }
    arrived = 0;
#pragma omp target parallel num_threads(BLOCKS) map(arrived, total)
    {
#pragma omp critical
        total++;
        if (is_last_to_arrive(&arrived))
            total *= 2;
    }
    expect_equal(total, 2 * (N + BLOCKS));
}

static void a_lone_thread_flushes_too(void)
{
    int parts[BLOCKS], arrived = 0, total = 0;
#pragma omp target teams num_teams(BLOCKS) map(alloc : parts) map(arrived, total)
    {
        int *own = parts + omp_get_team_num();
#pragma omp parallel num_threads(1)
        *own = 1;
        for (int i = is_last_to_arrive(&arrived) ? 0 : BLOCKS; i < BLOCKS; i++)
            total += parts[i];
    }
    arrived = 0;
#pragma omp target teams num_teams(BLOCKS) map(alloc : parts) map(arrived, total)
#pragma omp parallel num_threads(1)
    {
        parts[omp_get_team_num()] = 1;
#pragma omp barrier
        for (int i = is_last_to_arrive(&arrived) ? 0 : BLOCKS; i < BLOCKS; i++)
            total += parts[i];
    }
    expect_equal(total, 2 * BLOCKS);
}

static void a_long_loop_gets_more_teams(void)
{
    enum { ITERATIONS = 1 << 19, MOST_EACH = 32, TEAMS = ITERATIONS / 2 / MOST_EACH };
    int teams = 0;
#pragma omp target teams distribute parallel for thread_limit(2) map(teams)
    for (int i = 0; i < ITERATIONS; i++)
        if (i == 0)
            teams = omp_get_num_teams();
    expect_equal(teams, TEAMS);
}

static void lanes_need_a_warp_barrier(int bug)
{
    int out[THREADS];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(from : out)
    {
        static char cells[THREADS], others[THREADS];
#pragma omp allocate(cells, others) allocator(omp_pteam_mem_alloc)
        int t = ompx_thread_id_x();
        cells[t] = others[t] = 0;
        ompx_sync_block_acq_rel();
        cells[t] = 1;  // bug: data-race
        others[t] = 1; // bug: data-race
        ompx_ballot_sync(bug ? 0xffffU << (t & 16) : 0xffffffff, 1);
        out[t] = cells[t ^ 1] + 1;
        out[t] += cells[t ^ 16] + 1;          // bug: data-race
        out[t] += others[t ^ (bug ? 32 : 8)]; // bug: data-race
    }
    expect_true(bug || out[0] == 5);
}

static void locks_and_critical(int bug)
{
    int by_lock = 0, by_name = 0;
    omp_lock_t lock = {0};
#pragma omp target data map(alloc : lock)
    {
#pragma omp target
        omp_init_lock(&lock);
#pragma omp target teams distribute parallel for num_teams(BLOCKS) thread_limit(40) map(by_lock, by_name)
        for (int i = 0; i < N; i++) {
            omp_set_lock(&lock);
            by_lock++;
            omp_unset_lock(&lock);
        }
#pragma omp target teams num_teams(BLOCKS) map(by_name)
#pragma omp parallel num_threads(1)
        {
            if (bug && omp_get_team_num() == 2) {
#pragma omp critical(other)
                by_name++; // bug: data-race
            } else {
#pragma omp critical(usual)
                by_name++; // bug: data-race
            }
        }
    }
    expect_equal(by_lock + by_name, N + BLOCKS);
}

static void team_variables(int bug)
{
    int out = 0;
#pragma omp target teams num_teams(1) thread_limit(40) map(out)
    {
        int scratch, same, sum = 0;
#pragma omp parallel reduction(+ : sum)
        {
            int own, *place = bug ? &scratch : &own;
            *place = omp_get_thread_num(); // bug: data-race
            same = 3;
            sum += same;
#pragma omp single
            out = 1;
            sum += out;
        }
        out = sum;
    }
    expect_equal(out, 160);
}

static void add_by_exchange(int *total)
{
    int seen = *total;
    while (!__atomic_compare_exchange_n(total, &seen, seen + 1, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        ;
}

static void atomics_and_plain_accesses(int bug)
{
    int total = 0, count = 0, found = 0, seen = 0;
#pragma omp target teams distribute parallel for num_teams(BLOCKS) thread_limit(THREADS) map(total, found)
    for (int i = 0; i < N; i++) {
        add_by_exchange(&total);
        found = 1;
    }
#pragma omp target teams distribute parallel for num_teams(BLOCKS) thread_limit(THREADS) map(count, seen)
    for (int i = 0; i < N; i++) {
        __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED); // bug: data-race
        if (bug && i == N - 1)
            seen = count; // bug: data-race
    }
    expect_equal(total + count + found, 2 * N + 1);
}

static void a_counter_orders_nothing(int bug)
{
    int size[] = {100 * N}, count = 0, out = 0;
#pragma omp target teams distribute parallel for num_teams(BLOCKS) map(size, count, out)
    for (int i = 0; i < *size; i++) {
        __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
        if (i == 0 || (bug && i == *size - 1))
            out = i; // bug: data-race
    }
}

static void meet(void)
{
    ompx_sync_block_acq_rel(); // bug: barrier-divergence
}

static void meetings(int bug)
{
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS)
    {
        int t = ompx_thread_id_x();
        if (t >= 50)
            goto done;
        if (bug && t % 2)
            meet();
        meet();
        ompx_ballot_sync(t % 32 < 8 + bug ? 0xff : 1UL << t % 32, 1); // bug: warp-mask
    done:;
    }
#pragma omp target parallel num_threads(THREADS)
    for (int i = 0; i < 2; i++) {
        if (i == 0 || !bug || omp_get_thread_num() < 32) {
#pragma omp barrier // bug: barrier-divergence
        } else {
#pragma omp barrier
        }
    }
}

static void stuck(void)
{
#pragma omp target parallel num_threads(THREADS)
    if (omp_get_thread_num() < 10) {
#pragma omp barrier // stuck: barrier-divergence
    }
}

static void spin(void)
{
    int flag = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(4) map(flag)
    for (int i = 0; i < 8; i++)
        while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) // spin: deadlock
            ;
}

static void spin_with_a_lock(void)
{
    int flag = 0;
#pragma omp target parallel num_threads(1) map(flag)
    {
        omp_lock_t lock;
        omp_init_lock(&lock);
        for (int seen = 0; !seen;)
            omp_set_lock(&lock), seen = flag, omp_unset_lock(&lock); // cycle: deadlock
    }
}

void *llvm_omp_target_alloc_host(size_t bytes, int device);

static int *queue_is_empty;

static void empty_the_queue(int signal_number)
{
    (void)signal_number;
    *queue_is_empty = 1;
}

// The threads look the same at each visit to the queue, and that for longer than a deadlock takes.
static void take_work_from_a_queue(void)
{
    long taken = 0;
    int *is_empty = queue_is_empty = llvm_omp_target_alloc_host(sizeof *is_empty, 0);
    *is_empty = 0;
    signal(SIGALRM, empty_the_queue);
    alarm(4);
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(taken) is_device_ptr(is_empty)
    while (!__atomic_load_n(is_empty, __ATOMIC_RELAXED))
        __atomic_fetch_add(&taken, 1, __ATOMIC_RELAXED);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "stuck") == 0)
        stuck();
    if (argc > 1 && strcmp(argv[1], "spin") == 0)
        spin();
    if (argc > 1 && strcmp(argv[1], "cycle") == 0)
        spin_with_a_lock();
    if (argc == 1) {
        take_work_from_a_queue();
        a_long_loop_gets_more_teams();
    }
    last_block_adds_up(argc > 1);
    chunks_on_demand(argc > 1);
    constructs_imply_a_flush(argc > 1);
    a_lone_thread_flushes_too();
    lanes_need_a_warp_barrier(argc > 1);
    locks_and_critical(argc > 1);
    team_variables(argc > 1);
    atomics_and_plain_accesses(argc > 1);
    a_counter_orders_nothing(argc > 1);
    meetings(argc > 1);
    return expect_status();
}
