#include "base/threads.h"

#include <sched.h>
#include <signal.h>

#include "base/bounds.h"

/* As wide as the largest configuration of Linux, which refuses to fill a mask narrower than its own. */
static cpu_set_t process_cpus[8192 / CPU_SETSIZE];

/* Later an OpenMP runtime may bind each of the program's threads to one CPU, which a new thread inherits. */
__attribute__((constructor)) static void read_affinity(void)
{
    sched_getaffinity(0, sizeof process_cpus, process_cpus);
}

int count_process_cpus(void)
{
    return CPU_COUNT_S(sizeof process_cpus, process_cpus);
}

/* Those that a thread causes stay open. */
static void block_process_signals(sigset_t *previous)
{
    static const int caused[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPIPE, SIGPROF};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(caused); i++)
        sigdelset(&blocked, caused[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, previous);
}

int start_thread(pthread_t *handle, const char *name, void *(*body)(void *), void *argument)
{
    sigset_t signals;
    block_process_signals(&signals);
    int failure = pthread_create(handle, NULL, body, argument);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    if (failure)
        return failure;
    pthread_setaffinity_np(*handle, sizeof process_cpus, process_cpus);
    pthread_setname_np(*handle, name);
    return 0;
}
