/* A fork while the library's last caller ends. The library is loaded by that thread, and not by main. */
#include <dlfcn.h>
#include <heddle/parallel.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "unit/support.h"

enum { SECONDS_TO_HANG = 60 };

static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t log_key;
static atomic_int arrivals, flushes;
static atomic_bool is_flushing, is_forking, has_forked;
static __typeof__(heddle_parallel) *run_region;

static void wait_for(atomic_bool *flag)
{
    while (!*flag)
        sched_yield();
}

static void lock_log(void)
{
    pthread_mutex_lock(&log_lock);
    is_forking = true;
}

static void unlock_log(void)
{
    pthread_mutex_unlock(&log_lock);
}

/* The worker's last act lasts until a fork has come and gone, and another region with it. */
static void flush_log(void *unused)
{
    (void)unused;
    is_flushing = true;
    wait_for(&is_forking);
    lock_log();
    unlock_log();
    wait_for(&has_forked);
    flushes++;
}

/* The two members meet, so the second is on a worker. */
static void meet(void *log, int member, int team)
{
    if (member > 0)
        pthread_setspecific(log_key, log);
    for (arrivals++; arrivals % team != 0;)
        sched_yield();
}

static int fails_to_meet(void)
{
    int before = arrivals;
    return run_region(2, meet, NULL) != HEDDLE_OK || arrivals != before + 2;
}

static void *load_and_call(void *log)
{
    void *library = dlopen(HEDDLE_LIBRARY, RTLD_NOW);
    run_region = library ? dlsym(library, "heddle_parallel") : NULL;
    if (!run_region || run_region(2, meet, log) != HEDDLE_OK)
        _exit(1);
    pthread_atfork(lock_log, unlock_log, unlock_log);
    dlclose(library);
    return NULL;
}

TEST(the_last_caller_is_dismissing_its_workers)
{
    alarm(SECONDS_TO_HANG);
    pthread_key_create(&log_key, flush_log);
    pthread_t caller;
    assert_int_equal(pthread_create(&caller, NULL, load_and_call, &log_key), 0);
    wait_for(&is_flushing);
    assert_int_equal(in_child(fails_to_meet), 0);
    assert_int_equal(fails_to_meet(), 0);
    has_forked = true;
    pthread_join(caller, NULL);
    assert_int_equal(flushes, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_last_caller_is_dismissing_its_workers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
