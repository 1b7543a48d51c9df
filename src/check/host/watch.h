/* The library that `heddle check` preloads, as abi/host_check.h describes it. A program that is linked
 * statically, or has cleared LD_PRELOAD, goes without. */
#ifndef HEDDLE_CHECK_HOST_WATCH_H
#define HEDDLE_CHECK_HOST_WATCH_H

#include "abi/host_check.h"

void watch_open(heddle_host_hook *hook, const void *arena_start, size_t arena_bytes);
bool is_host_instrumented(void);

/* Has the hook called for accesses to these bytes, or with -1 takes that back. */
void watch_range(const void *start, size_t bytes, int change);
bool is_watched(const void *start, size_t bytes);

struct heddle_heap_block host_block_at(const void *address, const void *hint);
void forget_host_arrays(void);

/* Returns the start of an allocation, by which is_still_allocated knows it; null for other memory. */
const void *remember_block(struct heddle_heap_block block);
bool is_still_allocated(const void *start);

#endif
