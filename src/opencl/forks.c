/* Keeps the driver's objects whole in a forked child. */
#include "opencl/event.h"
#include "opencl/program.h"
#include "runtime/runtime.h"

static void prepare(void)
{
    pthread_mutex_lock(&programs_lock);
    pthread_mutex_lock(&driver_lock);
    pthread_mutex_lock(&registry_lock);
}

static void resume(bool is_child)
{
    (void)is_child;
    pthread_mutex_unlock(&registry_lock);
    pthread_mutex_unlock(&driver_lock);
    pthread_mutex_unlock(&programs_lock);
}

__attribute__((constructor)) static void watch_forks(void)
{
    static const struct fork_handler handler = {prepare, resume};
    heddle_watch_forks(FORK_OPENCL, &handler);
}
