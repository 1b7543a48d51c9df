// What differs on a GPU. Without an argument the cases that succeed run; driver.sh runs the rest by name.
#include <assert.h>
#include <math.h>
#include <omp.h>
#include <ompx.h>
#include <stdlib.h>

#include "cases.h"

void *llvm_omp_target_alloc_host(size_t bytes, int device);
void *llvm_omp_target_alloc_shared(size_t bytes, int device);
void llvm_omp_target_free_host(void *memory, int device);
void llvm_omp_target_free_shared(void *memory, int device);

enum { THREADS = 40 };

static int add_up_in_team(int depth)
{
    int sum = 0;
#pragma omp parallel num_threads(THREADS)
#pragma omp atomic
    sum += depth;
    return depth ? sum + add_up_in_team(depth - 1) : 0;
}

// Too large for shared memory, of variable length, under recursion, and a parameter.
static void workers_see_every_variable_of_the_main_thread(void)
{
    enum { LARGE = 20000 };
    int length = THREADS, total = 0;
#pragma omp target map(from : total) firstprivate(length)
    {
        int large[LARGE], *variable = __builtin_alloca(length * sizeof(int));
        length++;
#pragma omp parallel num_threads(THREADS)
        large[LARGE - 1 - omp_get_thread_num()] = variable[omp_get_thread_num()] = length;
        total = large[LARGE - THREADS] + variable[THREADS - 1] + add_up_in_team(3);
    }
    expect_equal(total, 2 * (THREADS + 1) + 6 * THREADS);
}

static void an_atomic_may_be_on_the_stack(void)
{
    int counts[2] = {0};
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(counts)
    {
        int own = 0, *either = ompx_thread_id_x() % 2 ? &own : &counts[0];
        __atomic_fetch_add(either, 1, __ATOMIC_ACQ_REL);
        __atomic_fetch_add(&counts[1], own, __ATOMIC_RELAXED);
    }
    expect_true(counts[0] == THREADS / 2 && counts[1] == THREADS / 2);
}

static void teams_share_the_records_of_a_reduction(void)
{
    for (int teams = 300; teams > 0; teams -= 297) {
        long sum = 0;
#pragma omp target teams num_teams(teams) reduction(+ : sum)
        sum += omp_get_team_num() + 1;
        expect("twice the sum", teams, 2 * sum, teams * (teams + 1L));
    }
}

// Each team's copy is larger than a GPU's stack, and than the scratch.
static void a_reduction_may_be_vast(void)
{
    enum { COUNT = 140000 };
    static long sums[COUNT];
#pragma omp target teams num_teams(2) reduction(+ : sums)
    sums[COUNT - 1] += 1 + omp_get_team_num();
    expect_true(sums[0] == 0 && sums[COUNT - 1] == 3);
}

static void a_generic_team_stops_at_992(void)
{
    int size = 0;
#pragma omp target teams num_teams(1) thread_limit(1024) map(size)
    {
        size++;
#pragma omp parallel
#pragma omp single
        size *= omp_get_num_threads();
    }
    expect_equal(size, 992);
}

static void shared_memory_goes_past_48_kib(void)
{
    enum { WORDS = 15000, DYNAMIC_BYTES = 100000 };
    int got = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(2) ompx_dyn_cgroup_mem(DYNAMIC_BYTES) map(got)
    {
        static int fixed[WORDS];
#pragma omp allocate(fixed) allocator(omp_pteam_mem_alloc)
        char *dynamic = llvm_omp_target_dynamic_shared_alloc();
        int thread = ompx_thread_id_x();
        fixed[WORDS - 1 - thread] = 1000 + thread;
        dynamic[thread ? DYNAMIC_BYTES - 1 : 0] = (char)(10 + thread);
        ompx_sync_block_acq_rel();
        if (thread == 0)
            got = fixed[WORDS - 2] + dynamic[0] + dynamic[DYNAMIC_BYTES - 1];
    }
    expect_equal(got, 1022);
}

static void the_host_reaches_pinned_and_managed_memory(void)
{
    int *pinned = llvm_omp_target_alloc_host(sizeof(int), 0),
        *managed = llvm_omp_target_alloc_shared(sizeof(int), 0);
    *pinned = 5;
    *managed = 7;
#pragma omp target is_device_ptr(pinned, managed)
    *managed *= ++*pinned;
    expect_true(*pinned == 6 && *managed == 42);
    llvm_omp_target_free_host(pinned, 0);
    llvm_omp_target_free_shared(managed, 0);
}

static void one_cell(void)
{
    int cell = 1;
#pragma omp target map(cell)
    cell++;
    expect_equal(cell, 2);
}

static void ten_cells(void)
{
    for (int i = 0; i < 10; i++)
        one_cell();
}

static void two_at_once(void)
{
    int cells[2] = {0};
    for (int i = 0; i < 2; i++) {
#pragma omp target map(cells[i : 1]) nowait
        cells[i] = i + 1;
    }
#pragma omp taskwait
    expect_true(cells[0] == 1 && cells[1] == 2);
}

static void last_words(void)
{
#pragma omp target teams ompx_bare num_teams(3) thread_limit(1)
    {
        printf("block %d %s\n", ompx_block_id_x(), "speaks");
        assert(ompx_block_id_x() == 0);
    }
}

static void host_pointer(void)
{
    int cell = 0, *pointer = &cell;
#pragma omp target is_device_ptr(pointer)
    *pointer = 1;
}

static void cube_root(void)
{
    float x = 8;
#pragma omp target map(x)
    x = cbrtf(x);
    expect_equal(x, 2);
}

static void square_root(void)
{
    float x = 2;
#pragma omp target map(x)
    x = sqrtf(x);
    expect_equal(x, sqrtf(2));
}

int main(int argc, char **argv)
{
    static const struct test_case succeeding[] = {
        CASE(workers_see_every_variable_of_the_main_thread),
        CASE(an_atomic_may_be_on_the_stack),
        CASE(teams_share_the_records_of_a_reduction),
        CASE(a_reduction_may_be_vast),
        CASE(a_generic_team_stops_at_992),
        CASE(shared_memory_goes_past_48_kib),
        CASE(the_host_reaches_pinned_and_managed_memory),
    };
    static const struct test_case named[] = {
        CASE(workers_see_every_variable_of_the_main_thread),
        CASE(an_atomic_may_be_on_the_stack),
        CASE(a_generic_team_stops_at_992),
        CASE(one_cell),
        CASE(ten_cells),
        CASE(two_at_once),
        CASE(last_words),
        CASE(host_pointer),
        CASE(square_root),
        CASE(cube_root),
    };
    return argc > 1 ? RUN_CASES(named, argc, argv) : RUN_CASES(succeeding, argc, argv);
}
