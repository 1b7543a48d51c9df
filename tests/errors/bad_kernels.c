// Each case but the first ends the program with one message. CMakeLists.txt says which, and finds the lines
// that it has to name by their comments.
#include <assert.h>
#include <omp.h>
#include <ompx.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "cases.h"

static int cells[256];

static void launch(int teams_y, int threads_x, int threads_y, int threads_z, int shared_bytes)
{
    // clang-format off
#pragma omp target teams ompx_bare num_teams(1, teams_y) thread_limit(threads_x, threads_y, threads_z) ompx_dyn_cgroup_mem(shared_bytes) map(cells) // launch
    // clang-format on
    if (ompx_thread_id_x() + ompx_thread_id_y() + ompx_thread_id_z() + ompx_block_id_y() == 0)
        cells[0]++;
}

static void largest_launches(void)
{
    launch(1, 1024, 1, 1, 0);
    launch(1, 4, 4, 64, 0);
    launch(65535, 1, 1, 1, 0);
    launch(1, 1, 1, 1, 48 << 10);
    expect_equal(cells[0], 4);
}

static void wide_block(void)
{
    launch(1, 1025, 1, 1, 0);
}

static void square_block(void)
{
    launch(1, 64, 32, 1, 0);
}

// The product is 0 in 32 bits.
static void vast_block(void)
{
    launch(1, 65536, 65536, 1, 0);
}

static void deep_block(void)
{
    launch(1, 1, 1, 65, 0);
}

static void tall_grid(void)
{
    launch(65536, 1, 1, 1, 0);
}

static void dynamic_shared(void)
{
    launch(1, 32, 1, 1, 1 << 20);
}

static void negative_grid(void)
{
    launch(-1, 1, 1, 1, 0);
}

static void compiler_crash(void)
{
    launch(1, 32, 1, 1, 0);
}

static void static_shared(void)
{
#pragma omp target teams ompx_bare num_teams(1) thread_limit(256) map(cells) // static_shared
    {
        static int tile[1 << 18];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
        tile[cells[ompx_thread_id_x()]] = 1;
        ompx_sync_block_acq_rel();
        cells[ompx_thread_id_x()] = tile[ompx_thread_id_x()];
    }
}

static void failed_allocation(void)
{
    int *vast = cells;
#pragma omp target map(alloc : vast[0 : 1L << 48]) // failed_allocation
    vast[0] = 1;
}

// Memory that is never touched costs nothing, so only a limit on addresses makes this fail on every machine.
static void vast_private_array(void)
{
    expect_equal(setrlimit(RLIMIT_AS, &(struct rlimit){1L << 40, 1L << 40}), 0);
#pragma omp target teams ompx_bare num_teams(1) thread_limit(256, 4) map(cells) // vast_private_array
    {
        int vast[1 << 29];
        vast[cells[ompx_thread_id_x()]] = 1;
        ompx_sync_block_acq_rel();
        cells[ompx_thread_id_x()] = vast[cells[ompx_thread_id_x()]];
    }
}

int only_on_host(int x);
extern int host_table[4];

static int look_up(int index)
{
    return host_table[index];
}

static void missing_function(void)
{
#pragma omp target teams distribute parallel for map(cells) // missing_function
    for (int i = 0; i < 256; i++)
        cells[i] = only_on_host(i);
}

static void missing_variable(void)
{
#pragma omp target map(cells) // missing_variable
    cells[0] = look_up(cells[1]);
}

// The process has these two, in libc and libomp, and a kernel must not reach them.
static void missing_c_function(void)
{
#pragma omp target map(cells) // missing_c_function
    cells[0] = getenv("HOME") != NULL;
}

static void missing_omp_function(void)
{
#pragma omp target // missing_omp_function
    omp_display_env(0);
}

static void trap(void)
{
#pragma omp target teams distribute parallel for map(cells) // trap
    for (int i = 0; i < 256; i++)
        if (cells[i] + i == 201)
            __builtin_trap(); // trap itself
}

// Every thread of every block fails, and still there is one message.
static void assertion(void)
{
#pragma omp target teams ompx_bare num_teams(64) thread_limit(256) map(cells) // assertion
    assert(cells[ompx_thread_id_x()] > 0);                                    // assertion itself
}

// The others wait at a barrier for the thread that gives up.
static void abort_in_region(void)
{
#pragma omp target teams num_teams(2) thread_limit(64) map(cells) // abort_in_region
    {
        cells[omp_get_team_num()]++;
#pragma omp parallel
        {
            if (omp_get_thread_num() == 40)
                abort(); // abort_in_region itself
#pragma omp barrier
        }
    }
}

static void error_directive(void)
{
#pragma omp target map(cells) // error_directive
    if (cells[0] == 0) {
#pragma omp error at(execution) severity(fatal) message("no such cell") // error_directive itself
    }
}

// Half of a warp waits for the other half, which waits at a barrier.
static void deadlock(void)
{
#pragma omp target teams ompx_bare num_teams(1) thread_limit(32) map(cells) // deadlock
    {
        if (ompx_thread_id_x() < 16)
            cells[ompx_thread_id_x()] = (int)ompx_ballot_sync(0xffffffff, 1);
        else
            ompx_sync_block_divergent(ompx_acq_rel);
    }
}

// Half of a warp shuffles with the other half, which votes.
static void operations_that_differ(void)
{
#pragma omp target teams ompx_bare num_teams(1) thread_limit(32) map(cells) // operations_that_differ
    {
        if (ompx_thread_id_x() < 16)
            cells[0] = ompx_shfl_down_sync_i(0xffffffff, ompx_thread_id_x(), 1, 32);
        else
            cells[1] = (int)ompx_ballot_sync(0xffffffff, 1);
    }
}

static int meet_at_each_level(int level)
{
    ompx_sync_block_acq_rel();
    return level ? meet_at_each_level(level - 1) ^ meet_at_each_level(level / 2) : 1;
}

// A valid kernel, but one for the reference engine.
static void barrier_under_recursion(void)
{
#pragma omp target teams ompx_bare num_teams(1) thread_limit(32) map(cells) // barrier_under_recursion
    cells[ompx_thread_id_x()] = meet_at_each_level(ompx_grid_dim_x());
}

static void too_much_alloca(void)
{
#pragma omp target teams ompx_bare num_teams(1) thread_limit(32) map(cells) // too_much_alloca
    {
        volatile char *bytes = __builtin_alloca((size_t)ompx_thread_id_x() << 16);
        bytes[0] = 1;
    }
}

static void trap_in_deferred_kernel(void)
{
#pragma omp target nowait // trap_in_deferred_kernel
    __builtin_trap();
#pragma omp taskwait
}

static void null_function(void)
{
    static int (*functions[1])(int);
#pragma omp target map(functions, cells) // null_function
    cells[0] = functions[0](1);
}

static void unknown_assembly(void)
{
#pragma omp target map(cells) // unknown_assembly
    {
#ifdef __NVPTX__
        __asm__ volatile("pmevent 3;");
#endif
        cells[0] = 1;
    }
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(largest_launches),
        CASE(wide_block),
        CASE(square_block),
        CASE(vast_block),
        CASE(deep_block),
        CASE(tall_grid),
        CASE(dynamic_shared),
        CASE(negative_grid),
        CASE(compiler_crash),

        CASE(static_shared),
        CASE(failed_allocation),
        CASE(vast_private_array),
        CASE(missing_function),
        CASE(missing_variable),
        CASE(missing_c_function),
        CASE(missing_omp_function),
        CASE(trap),
        CASE(assertion),
        CASE(abort_in_region),
        CASE(error_directive),
        CASE(deadlock),
        CASE(operations_that_differ),
        CASE(barrier_under_recursion),
        CASE(too_much_alloca),
        CASE(trap_in_deferred_kernel),
        CASE(null_function),
        CASE(unknown_assembly),
    };
    return RUN_CASES(cases, argc, argv);
}

#ifndef __NVPTX__
int host_table[4];

int only_on_host(int x)
{
    return x;
}
#endif
