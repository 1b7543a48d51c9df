// Chunks of dynamic and guided loops go to whichever thread asks, so a team finishes them without a busy one.
#include <limits.h>
#include <omp.h>
#include <ompx.h>
#include <stdint.h>

#include "cases.h"

enum { TEAMS = 3, THREADS = 37, N = 150, LOOPS = 20 };

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

static void wait_until(int *counter, int value)
{
    while (__atomic_load_n(counter, __ATOMIC_ACQUIRE) < value) {
    }
}

static void count(int *counter)
{
    __atomic_fetch_add(counter, 1, __ATOMIC_RELEASE);
}

#define WORKSHARE(loop, ...)           \
    PRAGMA(omp for __VA_ARGS__ nowait) \
    for (int i = 0; i < N; i++)        \
        hits[loop][i]++, count(&done);

static void every_schedule_does_without_a_thread(void)
{
    enum { SCHEDULES = 8 };
    int hits[SCHEDULES][N] = {0}, done = 0, chunk = 7;
#pragma omp target parallel num_threads(THREADS) map(hits, done)
    {
        if (omp_get_thread_num() == 1)
            wait_until(&done, SCHEDULES * N);
        WORKSHARE(0, schedule(dynamic))
        WORKSHARE(1, schedule(monotonic : dynamic, chunk))
        WORKSHARE(2, schedule(dynamic, INT_MAX))
        WORKSHARE(3, schedule(guided))
        WORKSHARE(4, schedule(guided, chunk))
        WORKSHARE(5, schedule(auto))
        omp_set_schedule(omp_sched_dynamic, 2);
        WORKSHARE(6, schedule(runtime))
        omp_set_schedule(omp_sched_guided, 0);
        WORKSHARE(7, schedule(runtime))
    }
    for (int i = 0; i < SCHEDULES * N; i++)
        expect("hits", i, hits[i / N][i % N], 1);
}

static int length_of(int loop)
{
    return loop % 3 == 1 ? 0 : loop * 7 + 1;
}

// One thread is held up inside the first loop, and others before later ones, until the rest are through all.
static void threads_are_many_loops_apart(void)
{
    int hits[TEAMS][LOOPS][N] = {0}, done[TEAMS] = {0}, total = 0;
    for (int loop = 0; loop < LOOPS; loop++)
        total += length_of(loop);
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(hits, done)
    for (int region = 1; region <= 2; region++) {
#pragma omp parallel
        for (int loop = 0, team = omp_get_team_num(); loop < LOOPS; loop++) {
            if (loop > 0 && omp_get_thread_num() == loop)
                wait_until(&done[team], region * total);
#pragma omp for schedule(dynamic) nowait
            for (int i = 0; i < length_of(loop); i++) {
                if (loop == 0)
                    wait_until(&done[team], region * total - 1);
                hits[team][loop][i]++;
                count(&done[team]);
            }
        }
    }
    for (int team = 0; team < TEAMS; team++)
        for (int i = 0; i < LOOPS * N; i++)
            expect("hits", i, hits[team][i / N][i % N], i % N < length_of(i / N) ? 2 : 0);
}

static void first_iteration_waits_for_the_rest(void)
{
    int done[TEAMS] = {0}, last = 0;
    long sum = 0;
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS) \
    dist_schedule(static, N) schedule(dynamic) reduction(+ : sum) lastprivate(last) map(done, last)
    for (uint64_t i = 0; i < (uint64_t)TEAMS * N; i++) {
        if (i % N == 0)
            wait_until(&done[i / N], N - 1);
        count(&done[i / N]);
        sum += (long)i;
        last = (int)i;
    }
    expect_equal(2 * sum, TEAMS * N * (TEAMS * N - 1));
    expect_equal(last, TEAMS * N - 1);
}

static void locks_and_flushes_can_watch_too(void)
{
    int by_critical = 0;
#pragma omp target parallel for num_threads(4) schedule(dynamic) map(by_critical)
    for (int i = 0; i < N; i++) {
        for (int is_counted = 0; !is_counted;) {
#pragma omp critical
            if (i > 0 || by_critical == N - 1)
                by_critical++, is_counted = 1;
        }
    }
    expect_equal(by_critical, N);

    int flags[N] = {0};
#pragma omp target parallel for num_threads(4) schedule(dynamic) map(flags)
    for (int i = 0; i < N; i++) {
        volatile int *shared_flags = flags;
        for (int other = 1; i == 0 && other < N; other += shared_flags[other]) {
#pragma omp flush
        }
        shared_flags[i] = 1;
    }
    expect_equal(flags[0], 1);
}

static void ordered_loops_do_without_a_thread(void)
{
    int order[LOOPS][N], lengths[LOOPS] = {0}, done = 0, total = 0;
    for (int loop = 0; loop < LOOPS; loop++)
        total += length_of(loop);
#pragma omp target parallel num_threads(THREADS) map(from : order) map(lengths, done)
    {
        if (omp_get_thread_num() == 0)
            wait_until(&done, total);
        for (int loop = 0; loop < LOOPS; loop++) {
            omp_set_schedule(loop % 2 ? omp_sched_guided : omp_sched_dynamic, loop % 4);
#pragma omp for ordered schedule(runtime) nowait
            for (int i = 0; i < length_of(loop); i++) {
                if (i % 2 == 0) {
#pragma omp ordered
                    order[loop][lengths[loop]++] = i;
                }
                count(&done);
            }
        }
    }
    for (int loop = 0; loop < LOOPS; loop++) {
        expect("lengths", loop, lengths[loop], (length_of(loop) + 1) >> 1);
        for (int i = 0; i < lengths[loop]; i++)
            expect("order", i, order[loop][i], 2 * i);
    }
}

// Only ordered regions take turns, and only with those of their own loop.
static void turns_hold_up_nothing_else(void)
{
    int first = 0, second = 0;
#pragma omp target parallel num_threads(4) map(first, second)
    {
#pragma omp for ordered schedule(dynamic) nowait
        for (int i = 0; i < 2; i++) {
            if (i == 1)
                wait_until(&second, 2);
#pragma omp ordered
            count(&first);
        }
#pragma omp for ordered schedule(dynamic) nowait
        for (int i = 0; i < 2; i++) {
#pragma omp ordered
            count(&second);
            wait_until(&second, 2);
        }
    }
    expect_equal(first + second, 4);
}

static void share_out(int *hits, int *done)
{
#pragma omp for schedule(dynamic) nowait
    for (int i = 0; i < N; i++) {
#pragma omp parallel for schedule(dynamic)
        for (int j = 0; j < 3; j++)
            hits[i]++;
        count(done);
    }
}

static void in_a_function_of_a_bare_kernel(void)
{
    int hits[TEAMS][2][N] = {0}, done[TEAMS] = {0};
#pragma omp target teams ompx_bare num_teams(TEAMS) thread_limit(THREADS) map(hits, done)
    {
        int team = ompx_block_id_x();
        if (ompx_thread_id_x() == 0)
            wait_until(&done[team], 2 * N);
        share_out(hits[team][0], &done[team]);
        share_out(hits[team][1], &done[team]);
    }
    for (int i = 0; i < TEAMS * 2 * N; i++)
        expect("hits", i, hits[i / N / 2][i / N % 2][i % N], 3);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(every_schedule_does_without_a_thread), CASE(threads_are_many_loops_apart),
        CASE(first_iteration_waits_for_the_rest),   CASE(locks_and_flushes_can_watch_too),
        CASE(ordered_loops_do_without_a_thread),    CASE(turns_hold_up_nothing_else),
        CASE(in_a_function_of_a_bare_kernel),
    };
    return RUN_CASES(cases, argc, argv);
}
