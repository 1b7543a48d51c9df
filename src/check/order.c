#include "check/order.h"

#include <stdlib.h>

#define uthash_fatal(message) out_of_memory()
#include <uthash.h>

enum { KEPT_EVENTS = 1 << 20, MOST_VISITS = 4096 };

struct event {
    uint64_t block;
    uint64_t warps;
    uint64_t lanes;
    uint32_t earlier[2];
    uint32_t search;       /* the latest that has visited it */
    bool has_other_blocks; /* it may lead to their events */
};

/* An address through which threads have released. */
struct release_sequence {
    const void *address;
    uint32_t event;
    UT_hash_handle hh;
};

static struct event *events; /* a ring */
static struct release_sequence *sequences;
static uint32_t searches;
/* The latest block to be switched to, whose events may be more than are kept. */
static struct {
    uint64_t number;
    uint32_t since;
} running;

static struct event *event_at(uint32_t time)
{
    return checker.now - time < KEPT_EVENTS ? &events[time % KEPT_EVENTS] : NULL;
}

static bool leaves_block(uint32_t time, uint64_t block)
{
    const struct event *event = event_at(time);
    return time && (!event || event->has_other_blocks || event->block != block);
}

static uint32_t add_event(uint64_t block, uint64_t warps, uint64_t lanes, uint32_t first, uint32_t second)
{
    /* A launch that uses up all times is not checked for races from there on. */
    if (checker.now == UINT32_MAX) {
        checker.launch_start = UINT32_MAX;
        return 0;
    }
    struct event event = {block,    warps,
                          lanes,    {first, second},
                          searches, leaves_block(first, block) || leaves_block(second, block)};
    events[++checker.now % KEPT_EVENTS] = event;
    return checker.now;
}

void order_begin_launch(void)
{
    if (!events)
        events = zeroed(KEPT_EVENTS, sizeof *events);
    if (checker.now > UINT32_MAX / 2) {
        forget_all_accesses();
        checker.now = 0;
    }
    checker.launch_start = add_event(UNKNOWN_BLOCK, 0, 0, 0, 0);
}

void order_end_launch(void)
{
    struct release_sequence *sequence = sequences;
    HASH_CLEAR(hh, sequences);
    for (struct release_sequence *next; sequence; sequence = next) {
        next = sequence->hh.next;
        free(sequence);
    }
}

void order_switch_block(const struct checked_block *block)
{
    running.number = block->number;
    running.since = add_event(block->number, 0, 0, 0, 0);
}

uint32_t order_tick(void)
{
    return add_event(running.number, 0, 0, 0, 0);
}

uint64_t block_at_time(uint32_t time)
{
    if (time >= running.since)
        return running.number;
    return event_at(time) ? event_at(time)->block : UNKNOWN_BLOCK;
}

static bool is_covered(uint32_t from, uint32_t time, uint32_t thread)
{
    static uint32_t pending[2 * MOST_VISITS + 2];
    uint64_t block = block_at_time(time);
    if (block == UNKNOWN_BLOCK)
        return true;
    searches++;
    pending[0] = from;
    for (int count = 1, visits = 0; count > 0;) {
        uint32_t next = pending[--count];
        struct event *event = event_at(next);
        if (next <= time || (event && event->search == searches))
            continue;
        if (!event)
            return true;
        event->search = searches;
        if (++visits > MOST_VISITS || (event->block == block && (event->warps >> warp_of(thread) & 1) &&
                                       (event->lanes >> lane_of(thread) & 1)))
            return true;
        pending[count++] = event->earlier[0];
        pending[count++] = event->earlier[1];
    }
    return false;
}

bool happened_before(uint32_t time, uint32_t thread)
{
    const struct checked_thread *self = checker.thread;
    enum distance distance = distance_of(time, thread);
    if (distance <= SAME_THREAD)
        return true;
    if (self->known <= time || (distance == OTHER_BLOCK && !leaves_block(self->known, self->block->number)))
        return false;
    return is_covered(self->known, time, thread);
}

static uint32_t join(uint32_t a, uint32_t b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    return add_event(checker.thread->block->number, 0, 0, a, b);
}

#define for_each_member(thread, warps, lanes)                                                             \
    for (uint64_t warps_left = (warps); warps_left; warps_left &= warps_left - 1)                         \
        for (struct checked_thread * (thread) =                                                           \
                 checker.thread->block->threads + __builtin_ctzll(warps_left) * checker.launch.warp_size, \
                                     *first = (thread);                                                   \
             (thread) < first + checker.launch.warp_size; (thread)++)                                     \
            if ((lanes) >> ((thread) - first) & 1)

uint32_t order_meet(uint64_t warps, uint64_t lanes)
{
    uint32_t common = 0, latest = 0;
    for_each_member(thread, warps, lanes)
    {
        if (thread->known != latest)
            common = join(common, thread->known);
        latest = thread->known;
    }
    uint32_t meeting = add_event(checker.thread->block->number, warps, lanes, common, 0);
    for_each_member(thread, warps, lanes) thread->known = meeting;
    return meeting;
}

static uint32_t cover_own_past(uint32_t other)
{
    struct checked_thread *self = checker.thread;
    checker.has_released = true;
    return self->released_at = self->block->released_at =
               add_event(self->block->number, UINT64_C(1) << warp_of(self->number),
                         UINT64_C(1) << lane_of(self->number), self->known, other);
}

void order_fence(void)
{
    checker.thread->fence = cover_own_past(0);
    checker.thread->is_at_fence = true;
}

/* GPU code commonly has a fence on the writer's side only, and before a barrier rather than after it. So
 * every atomic read acquires, and a write after a fence also releases what the thread has learnt since. */
void order_atomic(const void *address, bool reads, bool writes, bool releases)
{
    struct checked_thread *self = checker.thread;
    struct release_sequence *sequence;
    HASH_FIND_PTR(sequences, &address, sequence);
    if (reads && sequence && sequence->event != self->acquired)
        self->known = join(self->known, self->acquired = sequence->event);
    if (!writes || !(releases || self->fence))
        return;
    if (!sequence) {
        sequence = zeroed(1, sizeof *sequence);
        sequence->address = address;
        HASH_ADD_PTR(sequences, address, sequence);
    }
    bool knows_sequence = sequence->event == self->acquired;
    /* What the thread knows leaves out its own past, which it may have released here before. */
    uint32_t before = knows_sequence && releases ? 0 : sequence->event;
    sequence->event = releases ? cover_own_past(before) : join(join(self->known, self->fence), before);
    if (knows_sequence)
        self->acquired = sequence->event;
    /* In OpenMP, leaving a critical region or unsetting a lock implies a flush. */
    if (releases && checker.launch.has_teams)
        self->fence = sequence->event;
}
