#include "runtime/cpu/ranges.h"

#include <sys/param.h>

void ranges_open(struct ranges *ranges, uint64_t items, uint32_t count)
{
    ranges->count = count;
    uint64_t length = items / count, longer = items % count, first = 0;
    for (uint32_t i = 0; i < count; i++) {
        atomic_init(&ranges->each[i].next, first);
        ranges->each[i].end = first += length + (i < longer);
    }
}

/* Any thread may run any member but the first, so the other members' numbers say nothing of their threads. */
static uint32_t seat_of(int member, int team)
{
    static atomic_uint helpers;
    static _Thread_local bool is_caller;
    static _Thread_local unsigned number;
    is_caller |= member == 0;
    if (is_caller)
        return 0;
    if (!number)
        number = atomic_fetch_add_explicit(&helpers, 1, memory_order_relaxed) + 1;
    return 1 + (number - 1) % (uint32_t)(team - 1);
}

static void leave_range(struct range_cursor *cursor)
{
    cursor->left--;
    cursor->current = cursor->current + 1 < cursor->ranges->count ? cursor->current + 1 : 0;
}

/* Only reads, which leaves the lines of empty ranges shared. */
static void find_items(struct range_cursor *cursor)
{
    for (; cursor->left > 0; leave_range(cursor)) {
        struct range *range = &cursor->ranges->each[cursor->current];
        uint64_t next = atomic_load_explicit(&range->next, memory_order_relaxed);
        cursor->rest = range->end - next;
        if (next < range->end)
            return;
    }
}

struct range_cursor ranges_enter(struct ranges *ranges, int member, int team)
{
    uint32_t own = ranges->count == 1 ? 0 : seat_of(member, team) * ranges->count / (uint32_t)team;
    struct range_cursor cursor = {ranges, own, .left = ranges->count};
    find_items(&cursor);
    return cursor;
}

uint64_t ranges_claim(struct range_cursor *cursor, uint64_t wanted, uint64_t *first)
{
    while (cursor->left > 0) {
        struct range *range = &cursor->ranges->each[cursor->current];
        wanted = MIN(wanted, cursor->rest);
        *first = atomic_fetch_add_explicit(&range->next, wanted, memory_order_relaxed);
        uint64_t there = *first < range->end ? range->end - *first : 0;
        if (there > wanted) {
            cursor->rest = there - wanted;
            return wanted;
        }
        leave_range(cursor);
        find_items(cursor);
        if (there > 0)
            return there;
    }
    return 0;
}
