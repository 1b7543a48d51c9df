#include "check/host/usage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "check/host/results.h"
#include "check/host/watch.h"
#include "check/state.h"

static struct usage *usages;

static struct footprint footprint_of(const struct usage *usage, uint64_t offset, uint64_t bytes)
{
    return (struct footprint){usage->start + offset, usage->start + offset + bytes,
                              usage->object->is_for_region ? TOUCHES_THROUGH_REGION : TOUCHES_DIRECTLY,
                              .device = usage->object->device};
}

struct usage *begin_usage(struct object *object)
{
    struct usage *usage = zeroed(1, sizeof *usage);
    *usage = (struct usage){object, object->is_for_region ? object->host : object->start, .next = usages};
    usages = object->usage = usage;
    if (!is_wanted(BUG_DATA_RACE))
        return usage;
    usage->is_kept = checker.stamp.number && !object->is_from_device_heap &&
                     (commands_may_overlap() || (object->is_common && is_host_instrumented()));
    struct footprint whole = footprint_of(usage, 0, object->bytes);
    whole.writes = true;
    for (const struct footprint *other = NULL; (other = next_unordered(other, &checker.present));) {
        if (!footprints_conflict(other, &whole))
            continue;
        usage->rivals = (const struct footprint **)resized((void *)usage->rivals, usage->rival_count + 1,
                                                           sizeof *usage->rivals);
        usage->rivals[usage->rival_count++] = other;
    }
    return usage;
}

const struct footprint *usage_rival(const struct usage *usage, uint64_t offset, uint64_t bytes,
                                    unsigned flags, bool is_silent)
{
    struct footprint access = footprint_of(usage, offset, bytes);
    access.writes = flags & HEDDLE_WRITES;
    access.is_atomic = flags & HEDDLE_MEETS_ATOMICS;
    for (size_t i = 0; i < usage->rival_count; i++) {
        const struct footprint *other = usage->rivals[i];
        /* Kernels that wait for each other's flags have an order that no queue shows. */
        if (footprints_conflict(other, &access) && !(other->has_released && checker.has_acquired) &&
            !(is_silent && other->writes) && footprint_has(other, access.begin, access.end))
            return other;
    }
    return NULL;
}

void usage_add(struct usage *usage, uint64_t offset, uint64_t bytes, unsigned flags)
{
    bool writes = flags & HEDDLE_WRITES, is_atomic = flags & HEDDLE_MEETS_ATOMICS;
    usage->is_read |= (flags & HEDDLE_READS) != 0;
    usage->is_written |= writes;
    if (!usage->is_kept || (is_atomic && !writes))
        return;
    struct bitmap *map = &usage->bytes[is_atomic ? USAGE_ATOMIC_WRITE : writes ? USAGE_WRITE : USAGE_READ];
    if (!map->bits)
        *map = (struct bitmap){shadow_allocate(usage->object->bytes / CHAR_BIT + 1), offset, offset};
    map->first = MIN(map->first, offset);
    map->end = MAX(map->end, offset + bytes);
    for (uint64_t end = offset + bytes, count; offset < end; offset += count) {
        count = MIN(end - offset, CHAR_BIT - offset % CHAR_BIT);
        map->bits[offset / CHAR_BIT] |= ((1U << count) - 1) << offset % CHAR_BIT;
    }
}

static void keep_bytes(const struct usage *usage, enum usage_kind kind)
{
    const struct bitmap *map = &usage->bytes[kind];
    size_t first = map->first / CHAR_BIT, count = howmany(map->end, CHAR_BIT) - first, set = 0;
    for (size_t i = first; i < first + count; i++)
        set += __builtin_popcount(map->bits[i]);
    bool is_dense = set == map->end - map->first;
    uint64_t offset = is_dense ? map->first : first * CHAR_BIT;
    struct footprint footprint = footprint_of(usage, offset, map->end - offset);
    footprint.bits = is_dense ? NULL : memcpy(zeroed(count, 1), map->bits + first, count);
    footprint.writes = kind != USAGE_READ;
    footprint.is_atomic = kind == USAGE_ATOMIC_WRITE;
    footprint.is_kernels = true;
    footprint.has_released = checker.has_released;
    footprint.origin = (struct origin){.verb = "launched", .line = copy_of(checker.launch.location)};
    keep_footprint(footprint);
}

void keep_usages(void)
{
    struct result *result = NULL;
    bool signals_host = false;
    for (const struct usage *usage = usages; usage; usage = usage->next) {
        for (enum usage_kind kind = 0; kind < USAGE_KINDS; kind++)
            if (usage->bytes[kind].bits)
                keep_bytes(usage, kind);
        if (usage->is_read)
            result_is_used(usage->object);
        if (usage->is_written)
            result_is_left(usage->object, &result);
        usage->object->has_unused_changes =
            usage->is_written || (usage->object->has_unused_changes && !usage->is_read);
        signals_host |= usage->object->is_common && usage->bytes[USAGE_ATOMIC_WRITE].bits;
    }
    /* The host may be polling a flag, in code that the checker does not see. */
    if (signals_host && checker.has_released)
        command_join(running_stamp().number);
    forget_usages();
}

void forget_usages(void)
{
    for (struct usage *usage; (usage = usages);) {
        usages = usage->next;
        usage->object->usage = NULL;
        for (enum usage_kind kind = 0; kind < USAGE_KINDS; kind++)
            shadow_free(usage->bytes[kind].bits);
        free((void *)usage->rivals);
        free(usage);
    }
}
