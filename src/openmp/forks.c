/* A fork waits until no other thread is changing what the child inherits. */
#include "openmp/forks.h"

#include <pthread.h>

#include "openmp/devices.h"
#include "openmp/images.h"
#include "runtime/runtime.h"

static void prepare(void)
{
    images_hold();
    for (int number = 0; number < device_count(); number++) {
        struct table *table = &device_of_routine("fork", number)->table;
        pthread_mutex_lock(&table->lock);
        while (table->transfer_count > 0)
            pthread_cond_wait(&table->transfer_done, &table->lock);
    }
}

static void resume(bool is_child)
{
    for (int number = 0; number < device_count(); number++) {
        struct table *table = &device_of_routine("fork", number)->table;
        if (is_child) /* it still counts the parent's waiting threads */
            pthread_cond_init(&table->transfer_done, NULL);
        pthread_mutex_unlock(&table->lock);
    }
    images_resume(is_child);
}

void watch_forks(void)
{
    static const struct fork_handler handler = {prepare, resume};
    heddle_watch_forks(FORK_OPENMP, &handler);
}
