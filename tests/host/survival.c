/* Programs that treat their process roughly. Each case needs a process of its own. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

enum { N = 5000 };

static long sum_on_device(int count)
{
    long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += i;
    return sum;
}

static int negated_on_device(int value)
{
#pragma omp target map(value)
    value = -value;
    return value;
}

static atomic_int launches;

static void *launch_for_ever(void *argument)
{
    while (sum_on_device(N) == (long)N * (N - 1) / 2)
        launches++;
    abort();
    return argument;
}

static void start_launching(void)
{
    pthread_t thread;
    expect_equal(pthread_create(&thread, NULL, launch_for_ever, NULL), 0);
    while (launches < 2)
        usleep(1000);
}

/* Another thread is in the runtime at each fork, and the child launches a kernel that is new. */
static void forks(void)
{
    start_launching();
    for (int i = 0; i < 40; i++) {
        pid_t child = fork();
        if (child == 0)
            _exit(sum_on_device(100) != 4950 || negated_on_device(i) != -i);
        int status = -1;
        waitpid(child, &status, 0);
        expect("status", i, status, 0);
    }
}

static ssize_t write_slowly(void *cookie, const char *text, size_t bytes)
{
    (void)cookie, (void)text;
    usleep(20000);
    return (ssize_t)bytes;
}

static void exit_in_flight(void)
{
    static int numbers[N];
    /* Streams are flushed after all destructors, so the other thread has time to outlive libomp. */
    fputc('.', fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_slowly}));
    start_launching();
    for (int round = 0; round < 20; round++) {
#pragma omp target teams distribute parallel for map(numbers) nowait depend(inout : numbers)
        for (int i = 0; i < N; i++)
            numbers[i]++;
    }
}

/* exit is no point at which a thread waits for its tasks. */
static void exit_beside_a_task(void)
{
    static atomic_int has_begun;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task
        for (has_begun = 1;;)
            usleep(1000);
        while (!has_begun)
            usleep(1000);
        exit(negated_on_device(3) != -3);
    }
}

static void *launch_once(void *argument)
{
    if (sum_on_device(N) != (long)N * (N - 1) / 2)
        abort();
    return argument;
}

/* Its cancellation is still pending when it returns. */
static void *launch_and_be_cancelled(void *argument)
{
    launch_once(NULL);
    pthread_cancel(pthread_self());
    return argument;
}

static void *outlive_main(void *main_thread)
{
    pthread_join(*(pthread_t *)main_thread, NULL);
    pthread_t cancelled;
    if (pthread_create(&cancelled, NULL, launch_and_be_cancelled, NULL) != 0)
        abort();
    pthread_join(cancelled, NULL);
    return launch_once(NULL);
}

/* The process has to end when its own last thread does. */
static void main_ends_its_thread(void)
{
    launch_once(NULL);
    pthread_exit(NULL);
}

static void main_ends_first(void)
{
    static pthread_t main_thread, other;
    main_thread = pthread_self();
    expect_equal(pthread_create(&other, NULL, outlive_main, &main_thread), 0);
    main_ends_its_thread();
}

static char own_cache[] = "/tmp/heddle-test.XXXXXX";

static void begin_with_empty_cache(void)
{
    expect_true(mkdtemp(own_cache) != NULL);
    setenv("HEDDLE_CACHE_DIR", own_cache, 1);
}

static void end_and_remove_cache(void)
{
    fflush(stdout);
    if (!expect_status())
        execlp("rm", "rm", "-r", own_cache, NULL);
}

/* The thread is cancelled while it waits for the compiler. */
static void cancelled_launcher(void)
{
    begin_with_empty_cache();
    expect_equal(negated_on_device(3), -3);
    pthread_t thread;
    expect_equal(pthread_create(&thread, NULL, launch_once, NULL), 0);
    usleep(50000);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    launch_once(NULL);
    end_and_remove_cache();
}

static sigjmp_buf recovery;

static void reap_children(int number)
{
    (void)number;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        ;
}

static void recover(int number)
{
    siglongjmp(recovery,
               number); /* NOLINT(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp): as such programs do */
}

static void own_handlers(void)
{
    signal(SIGCHLD, reap_children);
    signal(SIGSEGV, recover);
    begin_with_empty_cache();
    expect_equal(negated_on_device(3), -3);
    if (sigsetjmp(recovery, 1) == 0) {
        raise(SIGSEGV);
        expect_true(!"the handler ran");
    }
    expect_equal(sum_on_device(4), 6);
    end_and_remove_cache();
}

static void own_llvm(void)
{
    expect_true(dlopen("libLLVM-19.so", RTLD_NOW | RTLD_GLOBAL));
    expect_equal(sum_on_device(5), 10);
    expect_true(!dlopen("libLLVM-22.so", RTLD_NOW | RTLD_NOLOAD));
}

static int depth_of(int levels, volatile int *outer)
{
    volatile int mine = *outer + 1;
    return levels ? depth_of(levels - 1, &mine) + (mine & 0) : mine;
}

static void large_stacks(void)
{
    enum { THREADS = 8, WORDS = 2 << 20 };
    long got[THREADS];
#pragma omp target parallel for num_threads(THREADS) map(from : got)
    for (int t = 0; t < THREADS; t++) {
        int own[WORDS], zero = 0;
        for (int i = 0; i < WORDS; i += 1000)
            own[i] = i + t;
        got[t] = own[(t + 1) * 200000] + depth_of(5000, &zero);
    }
    for (int t = 0; t < THREADS; t++)
        expect("got", t, got[t], (t + 1) * 200000 + t + 5001);
}

static long peak_kibibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void many_launches(void)
{
    enum { LAUNCHES = 1000000, SIZES = 200 };
    static char bytes[SIZES + 1];
    long settled = 0, count = 0;
    for (int i = 0; i < LAUNCHES; i++) {
        if (i == LAUNCHES / 100)
            settled = peak_kibibytes();
#pragma omp target map(count, bytes[0 : 1 + i % SIZES])
        count += 1 + bytes[0];
    }
    expect_equal(count, LAUNCHES);
    expect_true(peak_kibibytes() - settled < 1024);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(forks),           CASE(exit_in_flight),    CASE(exit_beside_a_task), CASE(own_handlers),
        CASE(own_llvm),        CASE(large_stacks),      CASE(many_launches),      CASE(main_ends_its_thread),
        CASE(main_ends_first), CASE(cancelled_launcher)};
    return RUN_CASES(cases, argc, argv);
}
