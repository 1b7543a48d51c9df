#include "base/forks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static const struct fork_handler *_Atomic handlers[FORK_RANK_COUNT];

/* Of the calling thread's fork. A handler that comes in the middle of one has nothing to resume. */
static _Thread_local struct {
    bool is_prepared;
    const struct fork_handler *handlers[FORK_RANK_COUNT];
} own_fork;

static void prepare(void)
{
    if (own_fork.is_prepared)
        return;
    own_fork.is_prepared = true;
    for (int rank = 0; rank < FORK_RANK_COUNT; rank++) {
        own_fork.handlers[rank] = atomic_load_explicit(&handlers[rank], memory_order_acquire);
        if (own_fork.handlers[rank])
            own_fork.handlers[rank]->prepare();
    }
}

static void resume(bool is_child)
{
    if (!own_fork.is_prepared)
        return;
    own_fork.is_prepared = false;
    for (int rank = FORK_RANK_COUNT - 1; rank >= 0; rank--)
        if (own_fork.handlers[rank])
            own_fork.handlers[rank]->resume(is_child);
}

static void resume_parent(void)
{
    resume(false);
}

static void resume_child(void)
{
    resume(true);
}

void forks_watch(enum fork_rank rank, const struct fork_handler *handler)
{
    atomic_store_explicit(&handlers[rank], handler, memory_order_release);
    /* The list runs once, from its latest place in the C library's. It moves ahead of every library that has
     * started meanwhile, such as libomp, since a thread that the new handler waits for may need their locks.
     */
    pthread_atfork(prepare, resume_parent, resume_child);
}
