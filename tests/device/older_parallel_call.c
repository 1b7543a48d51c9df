// __kmpc_parallel_51 is part of the device interface, though clang 22 calls only its successor.
#include <omp.h>
#include <stdint.h>

#include "expect.h"

enum { THREADS = 5, NO_CLAUSE = -1 };

#ifdef __NVPTX__
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __kmpc_parallel_51(void *location, int32_t thread, int32_t condition, int32_t threads, int32_t binding,
                        void *body, void *wrapper, void **arguments, uint64_t argument_count);

static void region(int32_t *global_thread, int32_t *bound_thread, int *sizes)
{
    (void)global_thread, (void)bound_thread;
    sizes[omp_get_thread_num()] = 10 * omp_get_level() + omp_get_num_threads();
}
#endif

static void run_region(int *sizes, int condition)
{
#pragma omp target map(sizes[ : THREADS + 1]) thread_limit(32)
    {
        void *arguments[] = {sizes};
        (void)arguments, (void)condition;
#ifdef __NVPTX__
        __kmpc_parallel_51(0, 0, condition, THREADS, NO_CLAUSE, (void *)region, 0, arguments, 1);
#endif
    }
}

int main(void)
{
    int team[THREADS + 1] = {0}, alone[THREADS + 1] = {0};
    run_region(team, 1);
    run_region(alone, 0);
    for (int i = 0; i <= THREADS; i++) {
        expect("team", i, team[i], i < THREADS ? 10 + THREADS : 0);
        expect("alone", i, alone[i], i == 0 ? 11 : 0);
    }
    return expect_status();
}
