/* A call after libomp's destructor would start it again, and it aborts at that. This library's destructor
 * runs just before libomp's, and after those of all code that offloads, so nothing is left that could wait
 * for such a thread. */
#include "openmp/ending.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static atomic_int askers;
static _Thread_local volatile bool is_asking; /* when a signal's handler calls exit */
static atomic_bool is_ending;
static pthread_t ender;

static void forget_askers(void)
{
    askers = 0;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_askers);
}

__attribute__((destructor)) static void wait_for_askers(void)
{
    ender = pthread_self();
    is_ending = true;
    while (askers > is_asking)
        sched_yield();
}

int ask_libomp(int (*question)(void))
{
    is_asking = true;
    askers++;
    if (is_ending && !pthread_equal(ender, pthread_self()))
        for (askers--;;)
            pause();
    int answer = question();
    askers--;
    is_asking = false;
    return answer;
}
