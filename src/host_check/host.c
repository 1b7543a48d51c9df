/* Passes on to the checker those accesses of the host's that it has asked for. */
#include <stdatomic.h>

#include "base/error.h"
#include "host_check/heap.h"

/* It is large, so it starts as zeros, which take no room in the file. */
HEDDLE_EXPORT struct heddle_host heddle_host;

enum { KEPT_ARRAYS = 64 };

/* They are kept here since the checker may start only with the directive that they are for. */
static _Thread_local struct {
    struct heddle_heap_block latest[KEPT_ARRAYS];
    unsigned count;
} arrays;

static struct heddle_heap_block find_array_or_block(const void *address, const void *hint)
{
    for (unsigned i = arrays.count; i > 0 && arrays.count - i < KEPT_ARRAYS; i--) {
        struct heddle_heap_block array = arrays.latest[(i - 1) % KEPT_ARRAYS];
        if (array.start == hint && (uintptr_t)address - (uintptr_t)hint < array.bytes)
            return array;
    }
    return find_block(address, hint);
}

static void forget_arrays(void)
{
    arrays.count = 0;
}

__attribute__((constructor)) static void offer_functions(void)
{
    heddle_host.find_block = find_array_or_block;
    heddle_host.forget_arrays = forget_arrays;
    heddle_host.mark_block = mark_block;
}

#define RELAXED(field) atomic_load_explicit(&heddle_host.field, memory_order_relaxed)

static bool is_watched(uintptr_t first, uint64_t bytes)
{
    for (uintptr_t page = first & -(uintptr_t)HEDDLE_WATCHED_PAGE; page < first + bytes;
         page += HEDDLE_WATCHED_PAGE)
        if (RELAXED(watchers[heddle_watched_page(page)]))
            return true;
    return first - RELAXED(arena) < RELAXED(arena_bytes);
}

static void filter(const void *address, uint64_t bytes, uint64_t flags, const char *place)
{
    if (flags == HEDDLE_HOST_ARRAY)
        arrays.latest[arrays.count++ % KEPT_ARRAYS] =
            (struct heddle_heap_block){.start = address, .bytes = bytes, .is_array = true};
    else if (bytes && is_watched((uintptr_t)address, bytes))
        atomic_load_explicit(&heddle_host.hook, memory_order_acquire)(address, bytes, flags, place);
}

HEDDLE_EXPORT heddle_host_hook *heddle_host_attach(void);

heddle_host_hook *heddle_host_attach(void)
{
    heddle_host.is_instrumented = true;
    return filter;
}
