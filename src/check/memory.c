/* Device memory as the host allocates and describes it, and the device's heap. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "check/findings.h"
#include "check/host/mappings.h"
#include "check/host/transfers.h"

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
                                thread ? thread->site : NULL, NULL);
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
        look_for_early_release(object);
        end_mapping(object);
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
    object->is_from_device_heap = true;
    object->owner = checker.thread;
    object->birth = checker.now;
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
    object->is_private_copy |= note->mapped_at && !note->host;
    if (note->host)
        begin_mapping(object, note);
}

void check_give_window(const void *address, size_t bytes)
{
    struct object *object = object_at(address);
    if (!object)
        return;
    uint64_t first = (uint64_t)((const char *)address - object->start);
    object->window_first = !bytes ? 0 : object->window_end ? MIN(object->window_first, first) : first;
    object->window_end = !bytes ? 0 : MIN(MAX(object->window_end, first + bytes), object->bytes);
}

void check_name_argument(const void *address, const char *name)
{
    struct object *object = object_at(address);
    if (object && object->allocation && !object->made.line &&
        !(object->name && strcmp(object->name, name) == 0))
        rename_object(object, name);
}
