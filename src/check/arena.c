/* The objects' addresses. Only pages that are touched take memory, so margins cost nothing. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <utlist.h>

#include "abi/kernel.h"
#include "check/objects.h"

enum {
    MOST_GRANULES = 1 << 27,
    FEWEST_GRANULES = 1 << 16,
    QUARANTINE = 1 << 14, /* freed objects whose places are not given out again */
    STAGGER_POSITIONS = 16,
    /* The search for room starts again at the bottom once it is this far beyond twice what is taken. */
    SLACK_GRANULES = 1 << 16,
};

struct arena arena;

static struct {
    uint32_t cursor, taken;
    unsigned created;
    struct object *retired; /* oldest first */
    unsigned retired_count;
    uint32_t highest;
} places;

bool arena_open(struct heddle_error *error)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    /* The rest is for the shadows and the program. */
    uint32_t granules = (uint32_t)MIN(MOST_GRANULES, limit.rlim_cur / 3 / HEDDLE_GRANULE);
    char *start = NULL;
    /* Some Arm systems have only 512 GiB of addresses. */
    while (granules >= FEWEST_GRANULES &&
           !(start = reserve_addresses(((size_t)granules + 1) * HEDDLE_GRANULE)))
        granules /= 2;
    arena.owners = start ? reserve_addresses(granules * sizeof *arena.owners) : NULL;
    if (!arena.owners)
        return heddle_fail(error, "the checker cannot reserve addresses. Raise ulimit -v to 12 GiB or more, "
                                  "and set vm.overcommit_memory to 0 or 1.");
    arena.granules = granules;
    arena.base = start + -(uintptr_t)start % HEDDLE_GRANULE;
    return true;
}

static char *address_of(uint32_t granule)
{
    return arena.base + (size_t)granule * HEDDLE_GRANULE;
}

static bool find_room(uint64_t count, uint32_t *first)
{
    if (places.cursor > 2 * (uint64_t)places.taken + SLACK_GRANULES || count > arena.granules - places.cursor)
        places.cursor = 0;
    for (uint64_t free = 0; free < count; free = arena.owners[places.cursor++] ? 0 : free + 1)
        if (places.cursor == arena.granules)
            return false;
    *first = places.cursor - (uint32_t)count;
    places.highest = MAX(places.highest, places.cursor);
    return true;
}

static void assign(const struct object *object, struct object *owner)
{
    for (uint32_t i = 0; i < object->granule_count; i++)
        arena.owners[object->first_granule + i] = owner;
}

struct object *object_create(enum object_kind kind, uint64_t bytes, uint64_t alignment, uint64_t margin)
{
    /* Objects that all start at one offset in a page would share a few cache sets. */
    uint64_t stagger =
        kind == OBJECT_CONTAINER ? 0 : places.created++ % STAGGER_POSITIONS * HEDDLE_MEMORY_ALIGNMENT;
    uint64_t lead = roundup(margin, HEDDLE_GRANULE) + stagger,
             count = howmany(lead + alignment + bytes + margin, HEDDLE_GRANULE);
    uint32_t first;
    if (!find_room(count, &first))
        return NULL;
    struct object *object = zeroed(1, sizeof *object);
    char *start = address_of(first) + lead;
    start += -(uintptr_t)start % alignment;
    *object = (struct object){.start = start,
                              .bytes = kind == OBJECT_CONTAINER ? 0 : bytes,
                              .kind = kind,
                              .allocation = start,
                              .capacity = bytes,
                              .first_granule = first,
                              .granule_count = (uint32_t)count};
    assign(object, object);
    places.taken += object->granule_count;
    return object;
}

struct object *object_add_part(struct object *container, enum object_kind kind, uint64_t offset,
                               uint64_t bytes)
{
    struct object *part = zeroed(1, sizeof *part);
    char *start = container->start + offset;
    *part = (struct object){.start = start,
                            .bytes = bytes,
                            .kind = kind,
                            .device = container->device,
                            .first_granule =
                                (uint32_t)((start - HEDDLE_VARIABLE_MARGIN - arena.base) / HEDDLE_GRANULE),
                            .granule_count = howmany(bytes + 2 * HEDDLE_VARIABLE_MARGIN, HEDDLE_GRANULE)};
    assign(part, part);
    DL_APPEND(container->parts, part);
    return part;
}

static void drop_shadows(struct object *object)
{
    shadow_free(object->states);
    shadow_free(object->cells);
    object->states = NULL;
    object->cells = NULL;
    object->is_freed = true;
    for (struct object *part = object->parts; part; part = part->next)
        drop_shadows(part);
}

static void free_records(struct object *object)
{
    for (struct object *part = object->parts, *next; part; part = next) {
        next = part->next;
        free_records(part);
    }
    free(object->own_name);
    free(object->made.line);
    free(object->freed.line);
    free(object);
}

static void drop_memory(struct object *object)
{
    if (!object->is_freed)
        madvise(address_of(object->first_granule), (size_t)object->granule_count * HEDDLE_GRANULE,
                MADV_DONTNEED);
    drop_shadows(object);
}

void object_destroy(struct object *object)
{
    drop_memory(object);
    assign(object, NULL);
    places.taken -= object->granule_count;
    free_records(object);
}

void object_retire(struct object *object)
{
    drop_memory(object);
    DL_APPEND(places.retired, object);
    places.retired_count++;
    while (places.retired && (places.retired_count > QUARANTINE || places.taken > arena.granules / 4)) {
        struct object *oldest = places.retired;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only the last has no next */
        DL_DELETE(places.retired, oldest);
        places.retired_count--;
        object_destroy(oldest);
    }
}

void forget_all_accesses(void)
{
    for (uint32_t granule = 0; granule < places.highest; granule++) {
        struct object *object = arena.owners[granule];
        if (object) {
            shadow_free(object->cells);
            object->cells = NULL;
            object->birth = object->host_probed_at = 0;
        }
    }
}
