#include "check/host/watch.h"

#include <dlfcn.h>
#include <stdatomic.h>

static struct heddle_host *host;

void watch_open(heddle_host_hook *hook, const void *arena_start, size_t arena_bytes)
{
    host = dlsym(RTLD_DEFAULT, HEDDLE_HOST_SYMBOL);
    if (!host || !host->find_block) {
        host = NULL;
        return;
    }
    host->hook = hook;
    host->arena = (uintptr_t)arena_start;
    host->arena_bytes = arena_bytes;
}

bool is_host_instrumented(void)
{
    return host && host->is_instrumented;
}

#define for_each_page(page, start, bytes)                                       \
    for (uintptr_t page = (uintptr_t)(start) & -(uintptr_t)HEDDLE_WATCHED_PAGE; \
         (page) < (uintptr_t)(start) + (bytes); (page) += HEDDLE_WATCHED_PAGE)

void watch_range(const void *start, size_t bytes, int change)
{
    if (!host)
        return;
    for_each_page(page, start, bytes)
    {
        /* Only the holder of the checker's lock writes. */
        _Atomic uint32_t *count = &host->watchers[heddle_watched_page(page)];
        atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + change,
                              memory_order_relaxed);
    }
}

bool is_watched(const void *start, size_t bytes)
{
    for_each_page(page, start, bytes)
    {
        if (atomic_load_explicit(&host->watchers[heddle_watched_page(page)], memory_order_relaxed))
            return true;
    }
    return false;
}

struct heddle_heap_block host_block_at(const void *address, const void *hint)
{
    return host ? host->find_block(address, hint) : (struct heddle_heap_block){0};
}

void forget_host_arrays(void)
{
    if (host)
        host->forget_arrays();
}

const void *remember_block(struct heddle_heap_block block)
{
    if (!block.start || block.is_array)
        return NULL;
    host->mark_block(block.start);
    return block.start;
}

bool is_still_allocated(const void *start)
{
    if (!start)
        return true;
    struct heddle_heap_block block = host_block_at(start, start);
    return block.start == start && (block.is_marked || block.is_array);
}
