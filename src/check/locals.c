/* Private variables whose addresses get around. Each is an object, taken from a pool for its size. */
#include <string.h>
#include <sys/param.h>
#include <utlist.h>

#include "check/locals.h"
#include "check/races.h"

enum {
    SIZE_CLASSES = 64,
    SMALLEST_CLASS = 6,
    /* A pool hands out its oldest, and only when it has this many, so that a dangling pointer is seen. */
    LEAST_SPARES = 8,
    MOST_SPARES = 1 << 13,
};

static struct pool {
    struct object *spares; /* oldest first */
    size_t count;
} pools[SIZE_CLASSES];

static unsigned class_of(uint64_t bytes)
{
    return SIZE_CLASSES - __builtin_clzll((bytes - !!bytes) | ((1 << SMALLEST_CLASS) - 1));
}

static struct object *take_spare(struct pool *pool)
{
    struct object *object = pool->spares;
    DL_DELETE(pool->spares, object); /* NOLINT(clang-analyzer-core.NullDereference): it has been counted */
    pool->count--;
    return object;
}

void *hook_local(uint64_t bytes, uint64_t alignment, uint64_t is_teams, const char *name,
                 const struct heddle_site *site)
{
    unsigned class = class_of(bytes);
    struct pool *pool = &pools[class];
    uint64_t capacity = UINT64_C(1) << class;
    bool has_spare = pool->count > LEAST_SPARES && (uintptr_t)pool->spares->start % alignment == 0;
    struct object *object =
        has_spare ? take_spare(pool)
                  : object_create(OBJECT_PRIVATE, capacity, alignment, MAX(capacity, HEDDLE_GRANULE));
    if (!object)
        heddle_die("the checker has no room for the private variables of the kernel at %s.",
                   checker.launch.location);
    object->bytes = bytes;
    object->is_freed = false;
    object->device = checker.launch.device;
    object->name = name;
    object->declaration = site;
    object->owner = checker.thread;
    forget_accesses(object);
    if (is_teams)
        mark_unwritten(object);
    else
        set_states(object, 0, bytes, BYTE_WRITTEN);
    LL_PREPEND(checker.thread->locals, object);
    return object->start;
}

static void drop_newest(struct checked_thread *thread)
{
    struct object *object = thread->locals;
    thread->locals = object->next;
    object->is_freed = true;
    struct pool *pool = &pools[class_of(object->capacity)];
    DL_APPEND(pool->spares, object);
    pool->count++;
}

void hook_drop_locals(uint64_t count, const struct heddle_site *site)
{
    (void)site;
    for (; count > 0; count--)
        drop_newest(checker.thread);
}

void drop_all_locals(struct checked_thread *thread)
{
    while (thread->locals)
        drop_newest(thread);
}

/* Their names and sites are the kernel's, which may be unloaded. */
void trim_spare_locals(void)
{
    for (struct pool *pool = pools; pool < pools + SIZE_CLASSES; pool++) {
        while (pool->count > MOST_SPARES) {
            struct object *object = take_spare(pool);
            object->is_freed = false;
            object_destroy(object);
        }
        struct object *object = pool->spares ? pool->spares->prev : NULL;
        for (size_t left = pool->count; object && left > 0 && object->declaration;
             left--, object = object->prev) {
            object->name = NULL;
            object->declaration = NULL;
        }
    }
}
