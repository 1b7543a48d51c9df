#include "check/host/footprints.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <utlist.h>

#include "check/host/watch.h"

/* Past these, the oldest are forgotten. */
enum { MOST_FOOTPRINTS = 512, MOST_BIT_BYTES = 64 << 20 };

static struct footprint *footprints; /* newest first */
static size_t count, all_bit_bytes;

static size_t length_of(const struct footprint *footprint)
{
    return (size_t)(footprint->end - footprint->begin);
}

static size_t bit_bytes(const struct footprint *footprint)
{
    return footprint->bits ? howmany(length_of(footprint), CHAR_BIT) : 0;
}

static bool roles_meet(const struct footprint *a, const struct footprint *b)
{
    if (a->role > b->role)
        return roles_meet(b, a);
    if (a->role == TOUCHES_THROUGH_REGION)
        return b->role == a->role && a->device == b->device;
    return a->role == TOUCHES_DIRECTLY || b->role == IS_HOST_ACCESS;
}

bool footprints_conflict(const struct footprint *a, const struct footprint *b)
{
    return a->begin < b->end && b->begin < a->end && (a->writes || b->writes) &&
           !(a->is_atomic && b->is_atomic) && roles_meet(a, b);
}

bool footprint_has(const struct footprint *footprint, const char *begin, const char *end)
{
    begin = MAX(begin, footprint->begin);
    end = MIN(end, footprint->end);
    if (begin >= end || !footprint->bits)
        return begin < end;
    for (size_t i = (size_t)(begin - footprint->begin); i < (size_t)(end - footprint->begin); i++) {
        if (!footprint->bits[i / CHAR_BIT])
            i |= CHAR_BIT - 1;
        else if (footprint->bits[i / CHAR_BIT] >> i % CHAR_BIT & 1)
            return true;
    }
    return false;
}

const struct footprint *next_unordered(const struct footprint *previous, const struct vector_clock *present)
{
    const struct footprint *footprint = previous ? previous->next : footprints;
    while (footprint && clock_covers(present, footprint->stamp))
        footprint = footprint->next;
    return footprint;
}

const struct footprint *find_rival(const struct footprint *access)
{
    if (!footprints)
        return NULL;
    struct vector_clock present = present_clock();
    for (const struct footprint *other = NULL; (other = next_unordered(other, &present));)
        if (footprints_conflict(other, access) && footprint_has(other, access->begin, access->end))
            return other;
    return NULL;
}

static void watch(const struct footprint *footprint, int change)
{
    all_bit_bytes += change * bit_bytes(footprint);
    count += change;
    watch_range(footprint->begin, length_of(footprint), change);
}

static void discard(struct footprint *footprint)
{
    free(footprint->bits);
    free(footprint->origin.line);
}

static void drop(struct footprint *footprint)
{
    watch(footprint, -1);
    DL_DELETE(footprints, footprint); /* NOLINT(clang-analyzer-core.NullDereference): it is in the list */
    discard(footprint);
    free(footprint);
}

#define drop_where(each, condition)                                                                      \
    for (struct footprint * (each) = footprints, *following; (each) && (following = (each)->next, true); \
         (each) = following)                                                                             \
        if (condition)                                                                                   \
    drop(each)

void drop_joined_footprints(void)
{
    if (!footprints)
        return;
    struct vector_clock host = host_clock();
    drop_where(footprint, clock_covers(&host, footprint->stamp));
}

void drop_footprints_in(const char *begin, const char *end)
{
    drop_where(footprint, footprint->begin < end && begin < footprint->end);
}

static bool is_alike(const struct footprint *a, const struct footprint *b)
{
    return a->role == b->role && a->device == b->device && a->writes == b->writes &&
           a->is_atomic == b->is_atomic;
}

/* What races with the older races with the newer, if that comes after it. */
static bool supersedes(const struct footprint *newer, const struct footprint *older)
{
    if (!is_alike(newer, older) || older->begin < newer->begin || older->end > newer->end)
        return false;
    return !newer->bits || (older->bits && older->begin == newer->begin && older->end == newer->end &&
                            memcmp(older->bits, newer->bits, bit_bytes(newer)) == 0);
}

/* A fill, or a copy of rows, comes in pieces. */
static bool extend_latest(const struct footprint *piece)
{
    enum { ENDS_OF_COPY = 2 };
    struct footprint *latest = footprints;
    for (int i = 0; latest && i < ENDS_OF_COPY; i++, latest = latest->next) {
        if (latest->stamp.number != piece->stamp.number || latest->bits || piece->bits ||
            !is_alike(latest, piece) || latest->end != piece->begin)
            continue;
        /* A page that both have is counted already. */
        const char *fresh = piece->begin + -(uintptr_t)piece->begin % HEDDLE_WATCHED_PAGE;
        if (fresh < piece->end)
            watch_range(fresh, (size_t)(piece->end - fresh), 1);
        latest->end = piece->end;
        return true;
    }
    return false;
}

void keep_footprint(struct footprint footprint)
{
    footprint.stamp = running_stamp();
    if (!footprint.stamp.number || extend_latest(&footprint)) {
        discard(&footprint);
        return;
    }
    struct vector_clock present = present_clock();
    drop_where(older, clock_covers(&present, older->stamp) && supersedes(&footprint, older));
    while (footprints && (count >= MOST_FOOTPRINTS || all_bit_bytes > MOST_BIT_BYTES))
        drop(footprints->prev);
    struct footprint *kept = zeroed(1, sizeof *kept);
    *kept = footprint;
    DL_PREPEND(footprints, kept);
    watch(kept, 1);
}
