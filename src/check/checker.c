/* The checker's start and end, and its lock. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/forks.h"
#include "check/findings.h"
#include "check/host/accesses.h"
#include "check/host/commands.h"
#include "check/host/watch.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holds_lock;

bool check_has_started;

void check_lock(void)
{
    pthread_mutex_lock(&lock);
    holds_lock = true;
}

void check_unlock(void)
{
    holds_lock = false;
    pthread_mutex_unlock(&lock);
}

/* A kernel that another thread has launched may be waiting for this very access, so that goes unchecked. The
 * checker itself may call the program's allocator. */
static void hook_host(const void *address, uint64_t bytes, uint64_t flags, const char *place)
{
    if (holds_lock || !may_be_host_bug(address, bytes))
        return;
    while (pthread_mutex_trylock(&lock) != 0) {
        if (atomic_load_explicit(&checker.is_in_launch, memory_order_relaxed))
            return;
        sched_yield();
    }
    holds_lock = true;
    int program_errno = errno;
    check_host_access(address, bytes, (unsigned)flags, place);
    errno = program_errno;
    check_unlock();
}

void check_front_end(enum heddle_language language, bool shares_host_memory)
{
    checker.language = language;
    checker.shares_host_memory |= shares_host_memory;
    /* OpenCL frees a buffer only once its commands have ended. */
    checker.keeps_used_memory |= language == HEDDLE_LANGUAGE_OPENCL;
}

void check_directive(const char *place)
{
    set_running_directive(place);
    if (!place)
        forget_host_arrays();
}

/* The child must not send the same counts again. */
static void prepare_fork(void)
{
    check_lock();
    send_all_findings();
    commands_lock();
}

static void resume_after_fork(bool is_child)
{
    (void)is_child;
    commands_unlock();
    check_unlock();
}

/* Another thread may be in a kernel for long. */
__attribute__((destructor)) static void finish(void)
{
    if (checker.events_path && pthread_mutex_trylock(&lock) == 0) {
        send_last_findings();
        check_unlock();
    }
}

bool check_start(const char *setting, struct heddle_error *error)
{
    char *rest;
    checker.wanted = (unsigned)strtoul(setting, &rest, 10);
    checker.shuffles = strtol(rest, &rest, 10);
    checker.seed = strtoull(rest, &rest, 10);
    if (rest[0] != ' ' || rest[1] != '/')
        return heddle_fail(error,
                           "HEDDLE_CHECK is \"%.200s\", but only heddle check may set it. Unset it, and run "
                           "'heddle check PROGRAM'.",
                           setting);
    checker.events_path = copy_of(rest + 1);
    static const struct fork_handler handler = {prepare_fork, resume_after_fork};
    forks_watch(FORK_CHECKER, &handler);
    if (!arena_open(error))
        return false;
    watch_open(hook_host, arena.base, (size_t)arena.granules * HEDDLE_GRANULE);
    return check_has_started = true;
}
