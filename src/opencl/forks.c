/* Keeps the driver's objects and its schedule whole in a forked child. */
#include "opencl/event.h"
#include "opencl/program.h"
#include "runtime/runtime.h"

static void prepare(void)
{
    pthread_mutex_lock(&programs_lock);
    pthread_mutex_lock(&schedule_lock);
    pthread_mutex_lock(&registry_lock);
}

static void resume(bool is_child)
{
    /* It still counts the parent's waiting threads, and a broadcast would wait for them to wake. */
    if (is_child)
        pthread_cond_init(&some_event_ended, NULL);
    pthread_mutex_unlock(&registry_lock);
    pthread_mutex_unlock(&schedule_lock);
    pthread_mutex_unlock(&programs_lock);
}

__attribute__((constructor)) static void watch_forks(void)
{
    static const struct fork_handler handler = {prepare, resume};
    heddle_watch_forks(FORK_OPENCL, &handler);
}
