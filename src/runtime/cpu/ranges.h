/* Deals a count of items to the members of a parallel region. The items are cut into ranges, each with a
 * counter on a cache line of its own. A member starts with its thread's own range and then helps with the
 * others. A thread has the same range in every launch and copy, so it mostly uses the pages that it was first
 * to touch, and the data that its caches still hold. With one range, the items go out in order. */
#ifndef HEDDLE_RUNTIME_CPU_RANGES_H
#define HEDDLE_RUNTIME_CPU_RANGES_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { CACHE_LINE = 64, MOST_RANGES = 64 };

struct ranges {
    uint32_t count;
    struct range {
        alignas(CACHE_LINE) _Atomic uint64_t next; /* it may run past the end */
        uint64_t end;
    } each[MOST_RANGES];
};

/* One member's way through the ranges. */
struct range_cursor {
    struct ranges *ranges;
    uint32_t current, left;
    uint64_t rest; /* of the current range, when the member last looked; never 0 while `left` is not */
};

/* `count` is from 1 to MOST_RANGES. */
void ranges_open(struct ranges *ranges, uint64_t items, uint32_t count);

/* Its `left` is 0 if all items are taken. */
struct range_cursor ranges_enter(struct ranges *ranges, int member, int team);

/* Takes up to `wanted` consecutive items, and returns how many. 0 means that none is left. */
uint64_t ranges_claim(struct range_cursor *cursor, uint64_t wanted, uint64_t *first);

#endif
