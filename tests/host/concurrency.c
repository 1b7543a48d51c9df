/* Target tasks, and directives from many host threads at once. */
#include <pthread.h>
#include <stdlib.h>

#include "cases.h"
#include "device_access.h"

/* A large array is copied without the table's lock. */
enum { THREADS = 8, ROUNDS = 40, LARGE = 1 << 15 };

static void dependences_order_target_tasks(void)
{
    unsigned value = 0, want = 1;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task depend(out : value) shared(value)
        value = 1;
#pragma omp target enter data map(to : value) depend(inout : value) nowait
        for (unsigned i = 0; i < ROUNDS; i++) {
#pragma omp target map(value) depend(inout : value) nowait
            value = value * 3 + i;
            want = want * 3 + i;
        }
#pragma omp target update from(value) depend(inout : value) nowait
#pragma omp target exit data map(release : value) depend(inout : value) nowait
    }
    expect_equal(value, want);
    expect_true(!is_present(&value));
}

static void taskwait_joins_independent_regions(void)
{
    int results[ROUNDS] = {0};
    for (int i = 0; i < ROUNDS; i++) {
#pragma omp target map(from : results[i : 1]) nowait
        results[i] = i * i;
    }
#pragma omp taskwait
    for (int i = 0; i < ROUNDS; i++)
        expect("results", i, results[i], i * i);
}

static int shared_input[LARGE];

/* Whichever thread maps the input first copies it, and the others must not see it before that is done. */
static void *add_shared_input(void *argument)
{
    int *sums = argument;
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp target teams distribute parallel for num_teams(2) map(to : shared_input) map(sums[ : LARGE])
        for (int i = 0; i < 64; i++)
            sums[LARGE - 1 - i] += shared_input[LARGE - 1 - i];
    }
    return NULL;
}

static void posix_threads_share_an_input(void)
{
    static int sums[THREADS][LARGE];
    pthread_t threads[THREADS];
    count_up(shared_input, LARGE, 0);
    for (int i = 0; i < THREADS; i++)
        expect_equal(pthread_create(&threads[i], NULL, add_shared_input, sums[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        expect("sums", i, sums[i][LARGE - 1], ROUNDS * (LARGE - 1));
    }
    expect_true(!is_present(shared_input));
}

/* A thread that enters while another copies out and unmaps has to get that copy, or counts are lost. */
static void no_update_is_lost_between_exit_and_entry(void)
{
    static int counts[LARGE];
#pragma omp parallel for num_threads(THREADS)
    for (int i = 0; i < THREADS * ROUNDS; i++) {
#pragma omp target map(counts)
#pragma omp atomic
        counts[LARGE - 1]++;
    }
    expect_equal(counts[LARGE - 1], THREADS * ROUNDS);
    expect_true(!is_present(counts));
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(posix_threads_share_an_input),
        CASE(dependences_order_target_tasks),
        CASE(taskwait_joins_independent_regions),
        CASE(no_update_is_lost_between_exit_and_entry),
    };
    return RUN_CASES(cases, argc, argv);
}
