/* The allocator of all devices' memory. A heap gets large extents from its source, cuts some into slots for
 * small requests, and keeps released ones for reuse, since fresh pages cost a CPU more than the copy into
 * them and a GPU's driver waits for every kernel before it takes memory back. One index of address ranges
 * covers all heaps. The records lie apart from the memory, which the host may be unable to address. */
#ifndef HEDDLE_RUNTIME_HEAP_H
#define HEDDLE_RUNTIME_HEAP_H

#include "base/range_tree.h"
#include "runtime/runtime.h"
#include "runtime/slab.h"

struct heap;

struct memory_request {
    struct heddle_device *device; /* null for the runtime's own needs */
    size_t bytes;
    enum heddle_memory_kind kind;
    bool is_zeroed;
    /* If not 0, a power of two that will do for the alignment. The block then lies close to others. */
    size_t packed_alignment;
};

/* What a source gives. */
struct extent {
    struct range_node
        range;   /* first, so that a node is its extent; it is aligned to HEDDLE_MEMORY_ALIGNMENT */
    void *start; /* these two are the source's own */
    size_t reserved_bytes;
    enum heddle_memory_kind kind;

    /* The rest is the allocator's. */
    struct heap *heap;
    enum { EXTENT_SPARE, EXTENT_BLOCK, EXTENT_SLAB } use;
    size_t bytes;         /* in use */
    size_t touched_bytes; /* that may take up memory, which after a reuse can be more */
    struct slab *slab;
    struct extent *prev, *next; /* among the spare ones, the loose ones or a class's slabs with room */
};

struct memory_source {
    /* Sets the extent's range, to at least the request's bytes. */
    bool (*obtain)(struct heap *heap, const struct memory_request *request, struct extent *extent,
                   struct heddle_error *error);
    void (*give_back)(struct heap *heap, const struct extent *extent);
    /* May be null. Lets the pages after the first `bytes` go, and keeps their addresses. */
    void (*discard_tail)(const struct extent *extent, size_t bytes);
    /* May be null. The extent is becoming spare, so its content no longer matters. */
    void (*rest)(const struct extent *extent);

    /* A GPU forgives a kernel that strays a little past its array, and real programs do. So a block has this
     * much of its own on both sides, as has an extent. */
    size_t margin;
    bool has_one_kind; /* the host can address all of it */
    /* Each request gets an extent that has never been used. */
    bool forbids_reuse;
};

/* It lasts as long as the process. */
struct heap {
    const struct memory_source *source;
    uint64_t most_spare_bytes;

    /* The rest is the allocator's, under its lock. */
    struct extent *spares;                      /* oldest first */
    struct extent *loose;                       /* blocks that have touched more than they use */
    struct extent *open_slabs[2][SLOT_CLASSES]; /* with margins, and packed */
    size_t spare_count;
    uint64_t spare_bytes, touched_bytes;
    uint64_t used_bytes, peak_bytes;
};

/* Null is a failure. */
void *heap_allocate(struct heap *heap, struct memory_request request, struct heddle_error *error);

/* False, with nothing done, unless an allocation starts there. */
bool heap_release(void *memory);

#endif
