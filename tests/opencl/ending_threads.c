/* Threads that end one after another do all the work, and load the driver too. So each dismisses the workers
 * as it ends, and those give back their memory, while main forks. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "support.h"

enum { ITEMS = 1 << 14, JOBS = 250, SECONDS_TO_HANG = 100 };

static cl_int results[ITEMS];
static atomic_int finished_jobs;

static void *run_job(void *unused)
{
    static cl_kernel kernel;
    if (!kernel) {
        open_device(NULL);
        kernel = build(SOURCE(kernel void run(global int *results) {
                           uint value = get_global_id(0);
                           for (int i = 0; i < 200; i++)
                               value = value * value + 1;
                           results[get_global_id(0)] += value != 0;
                       }),
                       NULL);
        pass(kernel, 0, results, sizeof results);
    }
    run(kernel, 1, SIZES(ITEMS), SIZES(64));
    finished_jobs++;
    return unused;
}

/* At an exit, ThreadSanitizer would complain of the thread that the parent has yet to join. */
static int end_at_once(void)
{
    return raise(SIGKILL);
}

TEST(main_forks_as_each_ends)
{
    alarm(SECONDS_TO_HANG);
    for (int job = 0; job < JOBS; job++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, run_job, NULL), 0);
        while (finished_jobs == job)
            sched_yield();
        for (int again = 0; again < 2; again++)
            assert_int_equal(in_child(end_at_once), -1);
        pthread_join(thread, NULL);
    }
    assert_int_equal(results[ITEMS - 1], JOBS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(main_forks_as_each_ends)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
