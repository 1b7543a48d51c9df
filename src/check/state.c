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

static void add_shared(struct object *container, const struct heddle_shared_variable *variables, size_t count)
{
    for (const struct heddle_shared_variable *variable = variables; variable < variables + count; variable++)
        object_add_part(container, variable->name ? OBJECT_SHARED : OBJECT_LIBRARY, variable->offset,
                        variable->bytes)
            ->name = variable->name;
}

struct object *create_shared_memory(void)
{
    const struct check_launch *launch = &checker.launch;
    struct object *shared = object_create(OBJECT_CONTAINER, launch->shared_bytes, HEDDLE_MEMORY_ALIGNMENT,
                                          2 * HEDDLE_VARIABLE_MARGIN);
    if (!shared)
        heddle_die("the checker has no room for the shared memory of the kernel at %s.", launch->location);
    shared->device = launch->device;
    add_shared(shared, launch->kernel->shared, launch->kernel->shared_count);
    add_shared(shared, launch->dynamic_shared, launch->dynamic_shared_count);
    return shared;
}
