#include "check/state.h"

#include <sys/param.h>
#include <time.h>

struct checker checker;

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

const struct heddle_site *own_site(const struct checked_thread *thread, const struct heddle_site *site)
{
    for (uint32_t depth = MIN(thread->depth, KEPT_CALLS); depth > 0 && !(site && site->own); depth--)
        if (thread->calls[depth - 1]->own)
            return thread->calls[depth - 1];
    return site;
}
