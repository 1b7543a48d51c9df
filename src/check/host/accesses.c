#include "check/host/accesses.h"

#include <inttypes.h>

#include "check/host/mappings.h"
#include "check/host/rivals.h"
#include "check/host/watch.h"

static bool is_open_to_host(const struct object *object)
{
    return object->is_common || checker.shares_host_memory;
}

bool may_be_host_bug(const void *address, uint64_t bytes)
{
    const struct object *object = object_at(address);
    return !object || !is_open_to_host(object) || object->is_freed || !object_holds(object, address, bytes) ||
           is_watched(address, bytes);
}

static FILE *describe(enum bug_kind kind, const struct object *object, const struct access *access,
                      const char *place, const char *how, const char *more)
{
    FILE *event = begin_finding(kind, NULL, NULL, place_of_host(place).text);
    if (!event)
        return NULL;
    event_add(event, "what", "the host %s %" PRIu64 " byte%s %s%s",
              access->flags & HEDDLE_WRITES ? "writes" : "reads", access->bytes,
              access->bytes == 1 ? "" : "s", how, more);
    describe_object(event, object);
    if (object && object->kind != OBJECT_CONTAINER)
        event_add(event, "offset", "%td", access->address - object->start);
    return event;
}

static bool is_allowed_in_arena(const struct access *access, const char *place)
{
    const struct object *object = object_at(access->address);
    if (!object || !is_open_to_host(object)) {
        FILE *event = describe(BUG_UNMAPPED_POINTER, object, access, place, "of a device's memory", "");
        if (event)
            event_add(event, "cause", "device-pointer");
    } else if (!object_holds(object, access->address, access->bytes)) {
        describe(BUG_OUT_OF_BOUNDS, object, access, place, "outside the allocation", "");
    } else if (object->is_freed) {
        describe(BUG_USE_AFTER_FREE, object, access, place, "after the memory was freed", "");
    } else {
        return true;
    }
    return false;
}

static void look_for_command_in_flight(const struct access *access, const char *place)
{
    const struct footprint *rival =
        find_rival(&(struct footprint){access->address, access->address + access->bytes, IS_HOST_ACCESS,
                                       .writes = access->flags & HEDDLE_WRITES});
    if (!rival) {
        drop_joined_footprints();
    } else if ((access->flags & HEDDLE_SYNCHRONIZES) && rival->is_kernels) {
        /* It polls a flag, which is its way to wait. */
        command_join(rival->stamp.number);
    } else {
        FILE *event = describe(BUG_DATA_RACE, object_at(access->address), access, place,
                               "without having waited for ", name_rival(rival));
        if (event)
            describe_rival(event, rival, "in-flight");
    }
}

void check_host_access(const void *address, uint64_t bytes, unsigned flags, const char *place)
{
    const struct access access = {address, bytes, .flags = flags};
    if (!is_in_arena(address) || is_allowed_in_arena(&access, place)) {
        look_for_command_in_flight(&access, place);
        touch_host_copies(address, bytes, flags, false, place);
    }
    send_new_findings();
}
