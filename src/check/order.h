/* Which accesses happen before which.
 *
 * Vector clocks would have an entry for each of millions of threads. Instead, each act of synchronization is
 * an event in a graph, numbered by the time at which it took place. It covers what some threads of one block
 * have done so far, and leads back to up to two earlier events. An access comes before a thread's present if
 * an event that the thread knows leads to one that covers it. The search is rare, and bounded: past the
 * bounds the answer is yes, since a false report is worse than a missed one. */
#ifndef HEDDLE_CHECK_ORDER_H
#define HEDDLE_CHECK_ORDER_H

#include "check/state.h"

#define UNKNOWN_BLOCK UINT64_MAX

/* How far an earlier access is from the running thread, short of a search. */
enum distance { ALREADY_ORDERED, SAME_THREAD, SAME_WARP, SAME_BLOCK, OTHER_BLOCK };

void order_begin_launch(void);
void order_end_launch(void);
/* Starts a stretch of time in which this block runs. */
void order_switch_block(const struct checked_block *block);
uint64_t block_at_time(uint32_t time);
/* Returns a time that is later than that of any access so far. */
uint32_t order_tick(void);

static inline enum distance distance_of(uint32_t time, uint32_t thread)
{
    const struct checked_thread *self = checker.thread;
    const struct checked_block *block = self->block;
    if (time < block->began)
        return OTHER_BLOCK;
    uint64_t number = time == checker.now ? block->number : block_at_time(time);
    if (number != block->number)
        return number == UNKNOWN_BLOCK ? ALREADY_ORDERED : OTHER_BLOCK;
    if (time < block->whole_barrier || (time < self->barrier && (self->barrier_warps >> warp_of(thread) & 1)))
        return ALREADY_ORDERED;
    if (thread == self->number)
        return SAME_THREAD;
    return warp_of(thread) == warp_of(self->number) ? SAME_WARP : SAME_BLOCK;
}

bool happened_before(uint32_t time, uint32_t thread);

/* These lanes of each of these warps, of the running block, meet. Returns the event. */
uint32_t order_meet(uint64_t warps, uint64_t lanes);
void order_fence(void);
/* After the access itself has been checked. */
void order_atomic(const void *address, bool reads, bool writes, bool releases);

#endif
