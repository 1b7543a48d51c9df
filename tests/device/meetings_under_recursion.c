// The SIMD engine cannot run these kernels. It has to notice, and leave them to the reference engine.
#include <ompx.h>

#include "cases.h"

static int sum_by_halves(int *cells, int count)
{
    ompx_sync_block_acq_rel();
    if (count == 1)
        return cells[0];
    if (ompx_thread_id_x() < count / 2)
        cells[ompx_thread_id_x()] += cells[ompx_thread_id_x() + count / 2];
    int sum = sum_by_halves(cells, count / 2);
    ompx_sync_block_acq_rel();
    return sum + count;
}

static void barrier_under_recursion(void)
{
    int cells[64], got[64], count = 64;
    for (int i = 0; i < 64; i++)
        cells[i] = i;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) map(to : cells) map(from : got)
    got[ompx_thread_id_x()] = sum_by_halves(cells, count);
    for (int i = 0; i < 64; i++)
        expect("got", i, got[i], 63 * 32 + 126);
}

static int sum_of_warp(int value, int distance)
{
    if (distance == 32)
        return value;
    int half = sum_of_warp(value, 2 * distance);
    return half + ompx_shfl_down_sync_i(~0UL, half, distance, 32);
}

static void warp_operation_under_recursion(void)
{
    int got[32], distance = 1;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(32) map(from : got)
    got[ompx_thread_id_x()] = sum_of_warp(ompx_thread_id_x(), distance);
    expect_equal(got[0], 31 * 16);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {CASE(barrier_under_recursion), CASE(warp_operation_under_recursion)};
    return RUN_CASES(cases, argc, argv);
}
