#include "base/threads.h"

#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

#include "base/bounds.h"

/* As wide as the largest configuration of Linux, which refuses to fill a mask narrower than its own. */
static cpu_set_t process_cpus[8192 / CPU_SETSIZE];

/* An OpenMP runtime may have bound this thread before Heddle was loaded, as the OpenCL driver is. Its places
 * are then what is left of the process's CPUs. A program that offloads loads Heddle first. */
static void add_openmp_places(void)
{
    int (*count_places)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "omp_get_num_places");
    int (*count_cpus)(int) = (int (*)(int))dlsym(RTLD_DEFAULT, "omp_get_place_num_procs");
    void (*list_cpus)(int, int *) = (void (*)(int, int *))dlsym(RTLD_DEFAULT, "omp_get_place_proc_ids");
    if (!count_places || !count_cpus || !list_cpus || dlsym(RTLD_DEFAULT, "__tgt_register_lib"))
        return;
    for (int place = 0; place < count_places(); place++) {
        int count = count_cpus(place), *cpus = calloc((size_t)count + 1, sizeof *cpus);
        if (!cpus)
            return;
        list_cpus(place, cpus);
        for (int i = 0; i < count; i++)
            CPU_SET_S((size_t)cpus[i], sizeof process_cpus, process_cpus);
        free(cpus);
    }
}

/* Later an OpenMP runtime may bind each of the program's threads to one CPU, which a new thread inherits. */
__attribute__((constructor)) static void read_affinity(void)
{
    sched_getaffinity(0, sizeof process_cpus, process_cpus);
    if (getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY") ||
        getenv("KMP_AFFINITY"))
        add_openmp_places();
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
