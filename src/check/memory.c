/* Device memory as the host allocates, describes and copies it, and the device's heap. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "check/findings.h"

enum { LEAST_MARGIN = 4 << 20, LEAST_HEAP_ALIGNMENT = 16 };

void *check_allocate(int device, size_t bytes, enum memory_use use)
{
    bool is_for_variables = use == USED_FOR_VARIABLES;
    struct object *object = object_create(is_for_variables ? OBJECT_CONTAINER : OBJECT_GLOBAL, bytes,
                                          HEDDLE_MEMORY_ALIGNMENT, MAX(bytes, LEAST_MARGIN));
    if (!object)
        return NULL;
    object->device = device;
    object->is_common = object->has_pattern = use == USED_BY_HOST_TOO;
    if (!is_for_variables) {
        mark_unwritten(object);
        note_host_origin(&object->made, "allocated");
    }
    return object->start;
}

bool check_owns(const void *address)
{
    return is_in_arena(address);
}

/* Returns the object, unless it cannot be released. */
static struct object *object_to_release(void *memory)
{
    struct object *object = object_at(memory);
    if (object && object->allocation == memory && !object->is_freed && object->kind != OBJECT_PRIVATE)
        return object;
    bool is_repeated = object && object->allocation == memory && object->is_freed;
    const struct checked_thread *thread = checker.thread;
    FILE *event = begin_finding(is_repeated ? BUG_USE_AFTER_FREE : BUG_OUT_OF_BOUNDS, thread,
                                thread ? thread->site : NULL, thread ? NULL : "a release by the host");
    if (event) {
        event_add(event, "what", "%s",
                  is_repeated ? "memory is freed a second time"
                              : "what is freed is not the start of an allocation");
        describe_object(event, object);
    }
    return NULL;
}

void check_release(void *memory)
{
    struct object *object = object_to_release(memory);
    if (object) {
        note_host_origin(&object->freed, object->made.line ? "unmapped" : "freed");
        object_retire(object);
    }
    send_findings();
}

static void note_device_origin(struct origin *origin, const char *verb)
{
    origin->verb = verb;
    origin->line = copy_of(line_of(checker.thread, checker.thread->site).text);
}

void *check_heap_allocate(uint64_t bytes, uint64_t alignment)
{
    struct object *object =
        object_create(OBJECT_GLOBAL, bytes, MAX(alignment, LEAST_HEAP_ALIGNMENT), MAX(bytes, HEDDLE_GRANULE));
    if (!object)
        return NULL;
    object->device = checker.launch.device;
    mark_unwritten(object);
    note_device_origin(&object->made, "allocated");
    return object->start;
}

void check_heap_release(void *memory)
{
    struct object *object = memory ? object_to_release(memory) : NULL;
    if (object) {
        note_device_origin(&object->freed, "freed");
        object_retire(object);
    }
}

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
    send_findings();
    return false;
}

static bool is_host_copy(const struct object *object, const char *on_device, const char *on_host)
{
    return object && object->host && on_host == object->host + (on_device - object->start);
}

void check_transfer(void *destination, const void *source, size_t bytes)
{
    struct object *to = object_at(destination), *from = object_at(source);
    if (!can_transfer(from, &(struct access){source, bytes, .flags = HEDDLE_READS}) ||
        !can_transfer(to, &(struct access){destination, bytes, .flags = HEDDLE_WRITES}))
        return;
    copy_contents(to, destination, from, source, bytes);
    if (is_host_copy(to, destination, source))
        set_states(to, (uint64_t)((char *)destination - to->start), bytes, BYTE_SYNCED);
    else if (is_host_copy(from, source, destination))
        mark_fetched(from, (uint64_t)((const char *)source - from->start), bytes);
}

static void rename_object(struct object *object, const char *name)
{
    free(object->own_name);
    object->name = object->own_name = copy_of(name);
}

void check_describe(const struct heddle_memory_note *note)
{
    struct object *object = object_at(note->begin);
    if (!object)
        return;
    if (object->kind == OBJECT_CONTAINER)
        object = object_add_part(object, OBJECT_GLOBAL, (uint64_t)((char *)note->begin - object->start),
                                 note->bytes);
    object->start = note->begin;
    object->bytes = note->bytes;
    if (note->name)
        rename_object(object, note->name);
    if (note->mapped_at)
        object->made = (struct origin){.verb = "mapped", .line = copy_of(note->mapped_at)};
    if (note->host)
        object->host = note->host;
}

void check_name_argument(const void *address, const char *name)
{
    struct object *object = object_at(address);
    if (object && object->allocation && !object->made.line &&
        !(object->name && strcmp(object->name, name) == 0))
        rename_object(object, name);
}
