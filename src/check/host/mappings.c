#include "check/host/mappings.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "base/location.h"
#include "base/settings.h"
#include "check/findings.h"
#include "check/host/leftovers.h"
#include "check/host/results.h"
#include "check/host/watch.h"

enum { KEPT_FETCHES = 256, SMALLEST_VALUE = 4 };

static struct range_node *by_host[HEDDLE_MAX_CPU_DEVICES];

/* The latest copies to the host of what only the device had. What they have put there is no work of the
 * host's. */
static struct {
    const char *begin, *end;
} fetches[KEPT_FETCHES];
static size_t fetch_count;

static struct object *object_of(struct range_node *node)
{
    return (struct object *)((char *)node - offsetof(struct object, host_range));
}

/* A `declare target` variable starts with the same value on both sides, but for the addresses in it. */
static void begin_variable(struct object *object)
{
    set_states(object, 0, object->bytes, BYTE_SYNCED);
    object->has_own_first_value =
        *object->start || memcmp(object->start, object->start + 1, object->bytes - 1) != 0;
    for (uint64_t offset = 0; offset + sizeof(void *) <= object->bytes; offset += sizeof(void *)) {
        const void *on_host, *on_device;
        memcpy((void *)&on_host, object->host + offset, sizeof on_host);
        memcpy((void *)&on_device, object->start + offset, sizeof on_device);
        if (on_device && on_device != on_host && is_host_memory(on_host, 1))
            set_states(object, offset, sizeof on_host, BYTE_APART);
    }
}

void begin_mapping(struct object *object, const struct heddle_memory_note *note)
{
    if (object->host || object->bytes == 0)
        return;
    struct heddle_heap_block block =
        note->mapped_at ? host_block_at(note->host, note->host_base) : (struct heddle_heap_block){0};
    object->host = note->host;
    object->host_bytes = block.start
                             ? MIN(object->bytes, (uint64_t)(block.start + block.bytes - object->host))
                             : object->bytes;
    object->host_block = remember_block(block);
    object->host_began_as_zeros = block.was_cleared || find_loaded_range(note->host).start;
    object->is_for_region = note->is_for_region;
    if (!note->mapped_at && !note->is_constant)
        begin_variable(object);

    uintptr_t begin = (uintptr_t)object->host, end = begin + object->host_bytes;
    const struct range_node *next = range_tree_at_or_above(by_host[object->device], begin);
    if (next && next->begin < end)
        return;
    object->host_range = (struct range_node){.begin = begin, .end = end};
    range_tree_insert(&by_host[object->device], &object->host_range);
    watch_range(object->host, object->host_bytes, 1);
}

void end_mapping(struct object *object)
{
    for (struct object *part = object->parts; part; part = part->next)
        end_mapping(part);
    result_is_dropped(object);
    if (object->has_unused_changes && object->host && object->made.line && probe_host(object))
        leave_outdated(object);
    if (!object->host_range.end)
        return;
    range_tree_remove(&by_host[object->device], &object->host_range);
    watch_range(object->host, object->host_bytes, -1);
}

static uint64_t fit_to_host(const struct object *object, uint64_t offset, uint64_t bytes)
{
    if (offset + bytes <= object->host_bytes)
        return bytes;
    FILE *event = begin_finding(BUG_OUT_OF_BOUNDS, NULL, NULL, NULL);
    if (event) {
        event_add(event, "what", "the section goes %" PRIu64 " bytes past the end of the host's array",
                  offset + bytes - object->host_bytes);
        event_add(event, "cause", "long-section");
        describe_object(event, object);
    }
    return object->host_bytes - MIN(offset, object->host_bytes);
}

uint64_t send_to_mapping(struct object *object, uint64_t offset, uint64_t bytes)
{
    uint64_t there = fit_to_host(object, offset, bytes);
    if (object->has_own_first_value)
        withdraw_findings(object);
    object->has_own_first_value = false;
    memmove(object->start + offset, object->host + offset, there);
    set_states(object, offset, there, BYTE_SYNCED);
    set_states(object, offset + there, bytes - there, BYTE_APART);
    return there;
}

static bool was_fetched(const char *begin, const char *end)
{
    for (size_t i = 0; i < MIN(fetch_count, KEPT_FETCHES); i++)
        if (fetches[i].begin < end && begin < fetches[i].end)
            return true;
    return false;
}

/* Without a sight of the host's code, what is not zero stands for what it has written. */
static void look_for_lost_values(const struct object *object, uint64_t offset, uint64_t bytes)
{
    static const char zeros[SMALLEST_VALUE];
    if (is_host_instrumented() || !object->host_began_as_zeros || !object->states ||
        !memchr(object->states + offset, BYTE_UNWRITTEN, bytes) ||
        was_fetched(object->host + offset, object->host + offset + bytes))
        return;
    for (uint64_t i = offset; i + SMALLEST_VALUE <= offset + bytes; i += SMALLEST_VALUE) {
        if (memcmp(object->host + i, zeros, SMALLEST_VALUE) == 0 || !is_unwritten(object, i, SMALLEST_VALUE))
            continue;
        FILE *event = begin_finding(BUG_UNINITIALIZED, NULL, NULL, NULL);
        if (event) {
            event_add(event, "what", "bytes that nothing has written are copied back over the host's values");
            event_add(event, "cause", "unwritten-copy");
            describe_object(event, object);
            event_add(event, "offset", "%" PRIu64, i);
        }
        return;
    }
}

uint64_t fetch_from_mapping(struct object *object, uint64_t offset, uint64_t bytes)
{
    char *on_host = (char *)object->host + offset;
    bytes = fit_to_host(object, offset, bytes);
    look_for_lost_values(object, offset, bytes);
    memmove(on_host, object->start + offset, bytes);
    overwrite_leftovers(on_host, bytes);
    leave_unwritten(object, offset, bytes);
    bool was_sent = object->states && memchr(object->states + offset, BYTE_SYNCED, bytes);
    mark_fetched(object, offset, bytes);
    if (!was_sent && !was_fetched(on_host, on_host + bytes))
        fetches[fetch_count++ % KEPT_FETCHES] = (__typeof__(*fetches)){on_host, on_host + bytes};
    return bytes;
}

static void report_stale_read(const struct object *object, uint64_t offset, uint64_t bytes, const char *place)
{
    FILE *event = begin_finding(BUG_STALE_DATA, NULL, NULL, place_of_host(place).text);
    if (!event)
        return;
    event_add(event, "what",
              "the host reads %" PRIu64 " bytes that a kernel has since changed in the device's copy", bytes);
    event_add(event, "cause", "stale-on-host");
    describe_object(event, object);
    event_add(event, "offset", "%" PRIu64, offset);
}

/* A host that reads what it has itself put into its copy, or writes where the device has, uses that copy as
 * scratch. The two are then no longer meant to agree. */
static void touch_host_copy(struct object *object, uint64_t offset, uint64_t bytes, unsigned flags,
                            bool is_transfer, const char *place)
{
    uint8_t *states = object->states + offset;
    bool differs = memcmp(object->start + offset, object->host + offset, bytes) != 0, is_stale = false;
    for (uint64_t i = 0; i < bytes; i++) {
        is_stale |= states[i] == BYTE_WRITTEN && object->start[offset + i] != object->host[offset + i];
        bool is_scratch = flags & HEDDLE_READS
                              ? differs && states[i] == BYTE_SYNCED
                              : states[i] == BYTE_WRITTEN || (is_transfer && states[i] == BYTE_SYNCED);
        states[i] = is_scratch ? BYTE_APART : states[i];
    }
    if (is_stale && (flags & HEDDLE_READS) && !is_transfer && is_still_allocated(object->host_block))
        report_stale_read(object, offset, bytes, place);
}

void touch_host_copies(const char *begin, uint64_t bytes, unsigned flags, bool is_transfer, const char *place)
{
    uintptr_t end = (uintptr_t)begin + bytes;
    for (int device = 0; device < HEDDLE_MAX_CPU_DEVICES; device++) {
        struct range_node *node;
        for (uintptr_t next = (uintptr_t)begin;
             by_host[device] && next < end && (node = range_tree_at_or_above(by_host[device], next)) &&
             node->begin < end;
             next = node->end) {
            uintptr_t first = MAX(next, node->begin);
            if (object_of(node)->states)
                touch_host_copy(object_of(node), first - node->begin, MIN(end, node->end) - first, flags,
                                is_transfer, place);
        }
    }
    if (!(flags & HEDDLE_READS))
        overwrite_leftovers(begin, bytes);
    else if (flags & HEDDLE_USES)
        read_leftovers(begin, bytes, place);
}
