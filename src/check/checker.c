/* The checker's start and end, and its lock. */
#include <pthread.h>
#include <stdlib.h>

#include "base/forks.h"
#include "check/findings.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void check_lock(void)
{
    pthread_mutex_lock(&lock);
}

void check_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* The child must not send the same counts again. */
static void prepare_fork(void)
{
    check_lock();
    send_all_findings();
}

static void resume_after_fork(bool is_child)
{
    (void)is_child;
    check_unlock();
}

/* Another thread may be in a kernel for long. */
__attribute__((destructor)) static void finish(void)
{
    if (checker.events_path && pthread_mutex_trylock(&lock) == 0) {
        send_all_findings();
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
    return arena_open(error);
}
