/* Target tasks with `nowait`: their order among themselves and with the host's tasks, and the life of a
 * process that has them. Each case needs a process of its own. */
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

void *llvm_omp_target_alloc_shared(size_t bytes, int device);

enum { CELLS = 6, STEPS = 400 };

static unsigned mixed(unsigned own, unsigned other, unsigned step)
{
    return own * 31 + other * 7 + step;
}

/* Each step mixes one cell into another, so any wrong order shows. `host_share` of 8 steps are the host's. */
static void run_graph(unsigned *cells, unsigned seed, unsigned host_share)
{
    unsigned wanted[CELLS];
    for (int i = 0; i < CELLS; i++)
        wanted[i] = cells[i] = i;
    for (unsigned step = 0; step < STEPS; step++) {
        int to = rand_r(&seed) % CELLS, from = (to + 1 + rand_r(&seed) % (CELLS - 1)) % CELLS;
        unsigned *own = &cells[to], *other = &cells[from], kind = rand_r(&seed) % 8;
        wanted[to] = mixed(wanted[to], wanted[from], step);
        /* The host's tasks begin late, so that they find target tasks under way. */
        if (kind < host_share && step > STEPS / 4) {
#pragma omp task depend(inout : *own) depend(in : *other)
            *own = mixed(*own, *other, step);
        } else if (kind == 7 && step % 4 == 0) { /* NOLINT(bugprone-branch-clone): this one has no nowait */
#pragma omp target depend(inout : *own) depend(in : *other) map(own[0]) map(to : other[0])
            *own = mixed(*own, *other, step);
        } else {
#pragma omp target nowait depend(inout : *own) depend(in : *other) map(own[0]) map(to : other[0])
            *own = mixed(*own, *other, step);
        }
        if (step % 97 == 0) {
#pragma omp taskwait depend(in : *own)
            expect("cell", step, *own, wanted[to]);
        }
        if (rand_r(&seed) % 100 == 0)
            usleep(700);
    }
#pragma omp taskwait
    for (int i = 0; i < CELLS; i++)
        expect("cell", i, cells[i], wanted[i]);
}

static void random_graphs(void)
{
    /* Each round has cells of its own, as an address that a host task has named stays libomp's. */
    static unsigned cells[4][4][CELLS];
    for (unsigned share = 0; share < 4; share++) {
        run_graph(cells[share][0], share, share);
#pragma omp parallel num_threads(3)
#pragma omp single
        run_graph(cells[share][1], 10 + share, share);
#pragma omp parallel for num_threads(2)
        for (int i = 2; i < 4; i++) {
#pragma omp task
            run_graph(cells[share][i], 10 * i + share, share);
        }
    }
}

static void every_kind_of_wait(void)
{
    for (int round = 0; round < 50; round++) {
        int a = 0, b[2] = {0}, c = 0, d = 0;
#pragma omp target nowait map(d)
        d = 1;
#pragma omp taskgroup
#pragma omp target nowait map(c)
        c = 1;
        expect_equal(c, 1);
#pragma omp taskwait
#pragma omp taskgroup
#pragma omp task shared(a)
#pragma omp target nowait map(a)
        a = 1;
        expect_equal(a, 1);
#pragma omp parallel num_threads(2)
        {
            int *own = &b[omp_get_thread_num()];
#pragma omp target nowait map(own[0])
            *own = 2;
        }
        expect_equal(b[0], 2);
#pragma omp parallel if (0)
#pragma omp target nowait map(c)
        c = 3;
        expect_equal(c, 3);
#pragma omp target nowait map(d)
        d = 4;
#pragma omp barrier
        expect_equal(d, 4);
    }
}

static void sets_and_all_memory(void)
{
    int sum = 0, last = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
        for (int i = 0; i < 200; i++) {
#pragma omp target nowait depend(mutexinoutset : sum) map(sum)
            sum++;
#pragma omp task depend(mutexinoutset : sum) shared(sum) if (i > 100)
            sum++;
        }
#pragma omp target nowait depend(out : last) map(last)
        last = 1;
#pragma omp target nowait depend(inout : omp_all_memory) map(sum, last)
        last += sum;
    }
    expect_equal(last, 401);
}

/* The host comes to no scheduling point, and the whole chain runs all the same. */
static void overlaps_the_host(void)
{
    atomic_int *stage = llvm_omp_target_alloc_shared(sizeof *stage, 0);
    *stage = 0;
    for (int i = 0; i < 3; i++) {
#pragma omp target nowait depend(inout : stage) is_device_ptr(stage)
        {
            while (atomic_load(stage) != 2 * i + 1)
                ;
            atomic_store(stage, 2 * i + 2);
        }
    }
    for (int i = 0; i < 3; i++) {
        atomic_store(stage, 2 * i + 1);
        while (atomic_load(stage) != 2 * i + 2)
            usleep(100);
    }
#pragma omp taskwait
    expect_equal(*stage, 6);
}

static void keeps_the_default_device(void)
{
    int on_host[2] = {-1, -1}, limit = 0;
    for (int i = 0; i < 2; i++) {
        omp_set_default_device(i ? omp_get_initial_device() : 0);
#pragma omp target nowait map(on_host[i])
        on_host[i] = omp_is_initial_device();
    }
    omp_set_default_device(0);
    int own_limit = omp_get_thread_limit();
#pragma omp target nowait if (0) thread_limit(3) map(limit)
    limit = omp_get_thread_limit();
#pragma omp taskwait
    expect_true(on_host[0] == 0 && on_host[1] == 1);
    expect_true(limit == 3 && omp_get_thread_limit() == own_limit && omp_get_default_device() == 0);
}

static void task_reduction(void)
{
    int sum = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
    for (int i = 0; i < 100; i++) {
#pragma omp target nowait in_reduction(+ : sum)
        sum += i;
#pragma omp task in_reduction(+ : sum)
        sum += 1;
    }
    expect_equal(sum, 5050);
}

static long peak_kibibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void long_chains(void)
{
    enum { LINKS = 50000 };
    long count = 0, settled = 0;
    for (int i = 0; i < LINKS; i++) {
        if (i == LINKS / 10)
            settled = peak_kibibytes();
#pragma omp target nowait depend(inout : count) map(count)
        count++;
    }
#pragma omp taskwait
    expect_true(peak_kibibytes() - settled < 8192);
#pragma omp task depend(inout : count) shared(count)
    count++;
    for (int i = 0; i < LINKS; i++) {
#pragma omp target nowait depend(inout : count) map(count)
        count++;
    }
#pragma omp taskwait
    expect_equal(count, 2 * LINKS + 1);
}

static void double_later(int *value)
{
#pragma omp target nowait depend(inout : *value) map(value[0])
    *value *= 2;
}

__attribute__((noinline)) static void start_with_local_pointer(int *value)
{
    int *volatile frame[32] = {0};
    (void)frame;
#pragma omp target enter data nowait map(to : value[0])
}

__attribute__((noinline)) static void map_the_same_stack(void)
{
    enum { WORDS = 256 };
    long words[WORDS], sum = 0;
    for (int i = 0; i < WORDS; i++)
        words[i] = 1;
#pragma omp target data map(to : words)
    {
#pragma omp taskwait
#pragma omp target map(sum)
        for (int i = 0; i < WORDS; i++)
            sum += words[i];
    }
    expect_equal(sum, WORDS);
}

static void local_pointer_is_gone(void)
{
    for (int round = 0; round < 20; round++) {
        int value = 1;
        start_with_local_pointer(&value);
        map_the_same_stack();
#pragma omp target exit data map(release : value)
    }
}

static void mapped_pointer_is_attached(void)
{
    int values[4] = {1, 2, 3, 4}, got = 0;
    struct {
        int *data;
    } holder = {values};
#pragma omp target enter data map(to : holder)
#pragma omp target enter data nowait depend(out : got) map(to : holder.data[1 : 3])
#pragma omp target nowait depend(inout : got) map(got)
    got = holder.data[2] = 7;
#pragma omp taskwait
    expect_true(got == 7 && values[2] == 3);
#pragma omp target exit data map(from : holder.data[1 : 3]) map(release : holder)
    expect_equal(values[2], 7);
}

static void forks_with_regions_under_way(void)
{
    for (int round = 0; round < 20; round++) {
        int value = 1;
        double_later(&value);
        double_later(&value);
        pid_t child = fork();
        double_later(&value);
#pragma omp taskwait
        if (child == 0)
            exit(value != 8);
        int status = -1;
        waitpid(child, &status, 0);
        expect_true(status == 0 && value == 8);
    }
}

static int result = 1;

static void check_result(void)
{
    if (result != 4)
        _exit(1);
}

static void exit_waits_for_regions(void)
{
    atexit(check_result);
    double_later(&result);
    double_later(&result);
    exit(0);
}

static void main_ends_its_thread(void)
{
    atexit(check_result);
    double_later(&result);
    double_later(&result);
    pthread_exit(NULL);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(random_graphs),        CASE(every_kind_of_wait),           CASE(sets_and_all_memory),
        CASE(overlaps_the_host),    CASE(keeps_the_default_device),     CASE(task_reduction),
        CASE(long_chains),          CASE(forks_with_regions_under_way), CASE(exit_waits_for_regions),
        CASE(main_ends_its_thread), CASE(local_pointer_is_gone),        CASE(mapped_pointer_is_attached)};
    return RUN_CASES(cases, argc, argv);
}
