/* Every allocation and variable is an object. It lies in an arena, with wide margins that belong to it too,
 * so an address leads to its object in one step, and a stray one still does. */
#ifndef HEDDLE_CHECK_OBJECTS_H
#define HEDDLE_CHECK_OBJECTS_H

#include "base/caller.h"
#include "base/range_tree.h"
#include "check/allocation.h"
#include "check/check.h"

enum object_kind {
    OBJECT_GLOBAL,
    OBJECT_SHARED,
    OBJECT_PRIVATE,
    OBJECT_LIBRARY,   /* the device library's shared memory, which is not checked */
    OBJECT_CONTAINER, /* the space between variables */
};

enum byte_state {
    BYTE_UNWRITTEN, /* unless the host has written to it directly, which shows in its value */
    BYTE_WRITTEN,
    BYTE_SYNCED, /* it had the value of the host's copy, and the device has not changed it since */
    BYTE_APART,  /* it is written, and not meant to have the value of the host's copy */
};

/* Where something was allocated or released: a source line, or else the host's call stack. */
struct origin {
    const char *verb; /* null if it has not happened */
    char *line;
    struct caller caller;
};

struct object {
    char *start;
    uint64_t bytes;
    uint8_t *states;    /* a byte_state for each byte; null if all are written */
    struct cell *cells; /* one for each 2^cell_shift bytes; null until the first access */
    unsigned cell_shift;
    uint32_t birth; /* accesses before this time were to an earlier use of the memory */
    enum object_kind kind;
    int device;
    bool is_common; /* to the host and all devices */
    bool is_freed;
    bool has_pattern; /* in its unwritten bytes, as contents.c explains */
    bool is_from_device_heap, is_task_record;
    const struct checked_thread *owner; /* that has declared or allocated it in this launch; or null */
    struct usage *usage;                /* by the running launch; or null */
    struct result *result;              /* that it holds, and nothing has read; or null */
    uint64_t window_first, window_end;  /* all that the launch has been given of it; or zeros */

    /* For screening. A shift is kept with 1 added, and is 0 until it is known. */
    struct global_area *_Atomic global_area;
    struct local_area *local_area;
    _Atomic uint8_t tag_shift, next_tag_shift;

    /* Of a mapping. */
    const char *host;
    uint64_t host_bytes;    /* fewer, if the section is too long */
    const void *host_block; /* as remember_block has it */
    struct range_node host_range;
    bool host_began_as_zeros, is_for_region, is_private_copy;
    bool has_unused_changes;  /* no kernel has read it since one has written to it */
    bool has_own_first_value; /* it is a variable that does not start as zeros, and has never been sent */
    uint32_t host_probed_at;  /* the start of the launch for which `is_host_readable` holds */
    bool is_host_readable;

    const char *name; /* may be null */
    char *own_name;
    const struct heddle_site *declaration; /* of a private one, during its launch */
    struct origin made, freed;
    char *allocation; /* what its owner was given; null for a part */
    uint64_t capacity;
    uint32_t first_granule, granule_count;
    struct object *parts;
    struct object *prev, *next; /* among the parts of a container, or in a queue or stack of its own kind */
};

struct arena {
    char *base;
    uint32_t granules;
    struct object **owners; /* of each granule */
};

extern struct arena arena;

static inline bool is_in_arena(const void *address)
{
    return (uintptr_t)address - (uintptr_t)arena.base < (uintptr_t)arena.granules * HEDDLE_GRANULE;
}

static inline struct object *object_at(const void *address)
{
    return is_in_arena(address) ? arena.owners[((uintptr_t)address - (uintptr_t)arena.base) / HEDDLE_GRANULE]
                                : NULL;
}

static inline bool object_holds(const struct object *object, const void *address, uint64_t bytes)
{
    uint64_t offset = (uintptr_t)address - (uintptr_t)object->start;
    return offset <= object->bytes && bytes <= object->bytes - offset;
}

/* arena.c */

bool arena_open(struct heddle_error *error);
/* Its memory is zero. Null if there is no room. */
struct object *object_create(enum object_kind kind, uint64_t bytes, uint64_t alignment, uint64_t margin);
/* `offset` is one that heddle_spaced_offset gave. */
struct object *object_add_part(struct object *container, enum object_kind kind, uint64_t offset,
                               uint64_t bytes);
/* Takes its memory away, but keeps its place for a while, so that a late access is seen as one. */
void object_retire(struct object *object);
void object_destroy(struct object *object);
void forget_all_accesses(void);

/* contents.c */

void mark_unwritten(struct object *object);
void set_states(struct object *object, uint64_t offset, uint64_t bytes, enum byte_state state);
/* memmove, after which what was unwritten still is. Either object may be null. */
void copy_contents(struct object *to, char *destination, const struct object *from, const char *source,
                   uint64_t bytes);
/* Whether all of the bytes are, and whether any is. */
bool is_unwritten(const struct object *object, uint64_t offset, uint64_t bytes);
bool has_unwritten(const struct object *object, uint64_t offset, uint64_t bytes);
/* Whether the program still has its own copy. */
bool probe_host(const struct object *object);
bool is_stale(struct object *object, uint64_t offset, uint64_t bytes, uint32_t launch_start);
/* The host's copy has been given these bytes. */
void mark_fetched(struct object *object, uint64_t offset, uint64_t bytes);
bool is_host_memory(const void *address, uint64_t bytes);

#endif
