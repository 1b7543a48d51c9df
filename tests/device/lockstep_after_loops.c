// Older code counts on a warp's lanes to be together again after a loop. No GPU promises that, and nor does
// the reference engine, but the SIMD engine sees to it.
#include <ompx.h>

#include "cases.h"

enum { WARP = 32, SUM = WARP * (WARP + 1) / 2 };

#pragma omp begin declare target
static int sum_in_step(volatile int *cells, int value)
{
    int lane = ompx_thread_id_x();
    cells[lane] = value;
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        cells[lane] += cells[lane + distance];
    return cells[0];
}
#pragma omp end declare target

static void after_each_has_claimed_a_bit(void)
{
    int cells[2 * WARP] = {0}, got[WARP];
    unsigned used = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(WARP) map(cells, used) map(from : got)
    {
        int bit = 0;
        while (__atomic_fetch_or(&used, 1U << bit, __ATOMIC_RELAXED) >> bit & 1)
            bit++;
        got[ompx_thread_id_x()] = sum_in_step(cells, bit + 1);
    }
    expect_equal(got[0], SUM);
}

static void after_uneven_work_that_may_be_called_off(void)
{
    int cells[2 * WARP] = {0}, got[WARP], stop = 0;
    unsigned noise[WARP];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(WARP) map(cells, stop) map(from : got, noise)
    {
        int lane = ompx_thread_id_x(), steps = 0;
        unsigned state = lane;
        for (; steps < 1000 * lane && !__atomic_load_n(&stop, __ATOMIC_RELAXED); steps++)
            state = state * state + 1;
        noise[lane] = state;
        got[lane] = sum_in_step(cells, steps / 1000 + 1);
    }
    expect_equal(got[0], SUM);
}

// The holder cannot wait for the others at its volatile access. It does at the next, once it has let go.
static void after_a_lock_around_volatile_accesses(void)
{
    int cells[2 * WARP] = {0}, got[WARP], lock = 0, count = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(WARP) map(cells, lock, count) map(from : got)
    {
        while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) {
        }
        int place = ++*(volatile int *)&count;
        __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
        got[ompx_thread_id_x()] = sum_in_step(cells, place);
    }
    expect_equal(got[0], SUM);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {CASE(after_each_has_claimed_a_bit),
                                      CASE(after_uneven_work_that_may_be_called_off),
                                      CASE(after_a_lock_around_volatile_accesses)};
    return RUN_CASES(cases, argc, argv);
}
