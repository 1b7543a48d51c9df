// Iterations that meet need a thread each, and get one wherever the program has asked for enough.
#include <omp.h>

#include "cases.h"

enum { TEAMS = 3 };

static void meet(int *arrived, int count)
{
    __atomic_fetch_add(arrived, 1, __ATOMIC_ACQ_REL);
    while (__atomic_load_n(arrived, __ATOMIC_ACQUIRE) < count) {
    }
}

static void in_a_combined_loop(void)
{
    enum { THREADS = 64 };
    int arrived[3] = {0}, sum = 0;
#pragma omp target parallel for num_threads(THREADS) schedule(static, 1) map(arrived)
    for (int i = 0; i < THREADS; i++)
        meet(&arrived[0], THREADS);
#pragma omp target parallel for num_threads(THREADS) schedule(dynamic) map(arrived) reduction(+ : sum)
    for (int i = 0; i < THREADS; i++)
        meet(&arrived[1], THREADS), sum++;
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(THREADS) map(arrived) \
    reduction(+ : sum)
    for (int i = 0; i < THREADS; i++)
        meet(&arrived[2], THREADS), sum++;
    expect_equal(sum, 2 * THREADS);
}

static void across_teams_that_are_not_whole_warps(void)
{
    for (int threads = 5; threads < 60; threads += 43) {
        int arrived = 0;
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(threads) map(arrived)
        for (int i = 0; i < TEAMS * threads; i++)
            meet(&arrived, TEAMS * threads);
        expect_equal(arrived, TEAMS * threads);
    }
}

static void in_a_region_that_the_host_does_not_see(void)
{
    int arrived = 0, threads = 200;
#pragma omp target map(arrived)
    {
        arrived = 0;
#pragma omp parallel for num_threads(threads)
        for (int i = 0; i < threads; i++)
            meet(&arrived, threads);
    }
    expect_equal(arrived, threads);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(in_a_combined_loop),
        CASE(across_teams_that_are_not_whole_warps),
        CASE(in_a_region_that_the_host_does_not_see),
    };
    return RUN_CASES(cases, argc, argv);
}
