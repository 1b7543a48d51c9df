#include "check/host/transfers.h"

#include <inttypes.h>
#include <string.h>

#include "check/findings.h"
#include "check/host/mappings.h"
#include "check/host/results.h"
#include "check/host/rivals.h"

static bool can_transfer(const struct object *object, const struct access *access)
{
    if (!is_in_arena(access->address))
        return true;
    if (!object || !object_holds(object, access->address, access->bytes))
        report_stray(object, access);
    else if (object->is_freed)
        report_access(BUG_USE_AFTER_FREE, object, access, "after the memory was freed");
    else
        return true;
    return false;
}

/* `object` is for the report, and may be null. */
static void touch(const struct object *object, struct footprint access, bool is_silent)
{
    if (!is_wanted(BUG_DATA_RACE) || access.begin == access.end)
        return;
    const struct footprint *rival = is_silent ? NULL : find_rival(&access);
    FILE *event = rival ? begin_finding(BUG_DATA_RACE, NULL, NULL, NULL) : NULL;
    if (event) {
        event_add(event, "what", "a copy that %s %td bytes races with %s", access.writes ? "writes" : "reads",
                  access.end - access.begin, name_rival(rival));
        describe_rival(event, rival, "commands");
        describe_object(event, object);
    }
    if (!running_stamp().number)
        return;
    note_host_origin(&access.origin, "called");
    access.origin.line = running_directive() ? copy_of(running_directive()) : NULL;
    keep_footprint(access);
}

static void touch_object(const struct object *object, const char *begin, uint64_t bytes, bool writes,
                         bool is_silent)
{
    if (object && !object->is_for_region && !object->is_private_copy)
        touch(object, (struct footprint){begin, begin + bytes, .writes = writes}, is_silent);
}

/* Commands that all send the same values get the same result in any order. */
static bool changes_nothing(const struct object *to, const char *destination, const char *source,
                            uint64_t bytes)
{
    uint64_t offset = (uint64_t)(destination - to->start);
    return !(to->states && memchr(to->states + offset, BYTE_UNWRITTEN, bytes)) &&
           memcmp(destination, source, bytes) == 0;
}

static void copy_mapped(struct object *object, char *on_device, uint64_t bytes, bool to_device)
{
    uint64_t offset = (uint64_t)(on_device - object->start);
    const char *on_host = object->host + offset;
    bool is_silent = to_device && offset + bytes <= object->host_bytes &&
                     changes_nothing(object, on_device, on_host, bytes);
    if (!is_silent)
        touch_object(object, on_device, bytes, to_device, false);
    bytes = (to_device ? send_to_mapping : fetch_from_mapping)(object, offset, bytes);
    touch(object,
          (struct footprint){on_host, on_host + bytes,
                             object->is_for_region ? COPIES_FOR_REGION : TOUCHES_DIRECTLY,
                             .writes = !to_device},
          false);
}

static void copy_unmapped(struct object *to, char *destination, struct object *from, const char *source,
                          uint64_t bytes)
{
    /* What else goes into a mapping is a pointer that is attached, which is atomic. */
    if (to && !to->host)
        touch_object(to, destination, bytes, true, changes_nothing(to, destination, source, bytes));
    touch_object(from, source, bytes, false, false);
    if (!from)
        touch_host_copies(source, bytes, HEDDLE_READS, true, NULL);
    if (!to)
        touch_host_copies(destination, bytes, HEDDLE_WRITES, true, NULL);
    copy_contents(to, destination, from, source, bytes);
    for (uint64_t i = 0; to && to->host && to->states && i < bytes; i++) {
        uint8_t *state = &to->states[destination - to->start + i];
        *state = *state == BYTE_UNWRITTEN ? BYTE_UNWRITTEN : BYTE_APART;
    }
}

void check_transfer(void *destination, const void *source, size_t bytes)
{
    struct object *to = object_at(destination), *from = object_at(source);
    drop_joined_footprints();
    if (can_transfer(from, &(struct access){source, bytes, .flags = HEDDLE_READS}) &&
        can_transfer(to, &(struct access){destination, bytes, .flags = HEDDLE_WRITES})) {
        if (from)
            result_is_used(from);
        if (is_host_copy(to, destination, source))
            copy_mapped(to, destination, bytes, true);
        else if (is_host_copy(from, source, destination))
            copy_mapped(from, (char *)source, bytes, false);
        else
            copy_unmapped(to, destination, from, source, bytes);
    }
    send_findings();
}

void check_command_access(const void *address, size_t bytes, bool writes)
{
    struct object *object = object_at(address);
    const char *begin = address;
    drop_joined_footprints();
    if (can_transfer(object,
                     &(struct access){begin, bytes, .flags = writes ? HEDDLE_WRITES : HEDDLE_READS})) {
        touch(object, (struct footprint){begin, begin + bytes, .writes = writes}, false);
        if (object && writes)
            set_states(object, (uint64_t)(begin - object->start), bytes, BYTE_WRITTEN);
        else if (object)
            result_is_used(object);
    }
    send_findings();
}

void look_for_early_release(const struct object *object)
{
    struct footprint whole = {object->start, object->start + object->bytes, .writes = true};
    const struct footprint *rival = checker.keeps_used_memory ? NULL : find_rival(&whole);
    FILE *event = rival ? begin_finding(BUG_USE_AFTER_FREE, NULL, NULL, NULL) : NULL;
    if (event) {
        event_add(event, "what", "memory is freed while %s may still use it", name_rival(rival));
        describe_rival(event, rival, "early-release");
        describe_object(event, object);
    }
    drop_footprints_in(whole.begin, whole.end);
}
