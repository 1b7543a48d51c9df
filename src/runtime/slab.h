/* The record of a slab: an extent that is cut into slots of one size, for small blocks. */
#ifndef HEDDLE_RUNTIME_SLAB_H
#define HEDDLE_RUNTIME_SLAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Sizes go up by 16 bytes to 64, and then by four steps for each doubling, to 64 KiB. */
enum { SLOT_CLASSES = 44 };

struct slot_shape {
    uint32_t size_class;
    uint32_t bytes;
    uint32_t lead; /* from a slot's start to its block */
    bool is_packed;
};

struct slab {
    struct slot_shape shape;
    uint32_t count, taken;
    uint32_t first_free; /* the head of a list; or else `untouched` */
    uint32_t untouched;  /* the slots from here on have never been taken */
    uint32_t slots[];    /* a taken one's block size, with a flag; a free one's successor in the list */
};

struct slot_use {
    size_t offset; /* of the block, in the slab */
    size_t bytes;
};

/* False if the block is too large for a slot. The last two are as in runtime/heap.h. */
bool slot_shape_for(size_t bytes, size_t margin, size_t packed_alignment, struct slot_shape *shape);

/* From malloc. Null is a failure. */
struct slab *slab_create(struct slot_shape shape);

static inline size_t slab_bytes(const struct slab *slab)
{
    return (size_t)slab->count * slab->shape.bytes;
}

static inline bool slab_is_full(const struct slab *slab)
{
    return slab->taken == slab->count;
}

/* Returns the block's offset. The slab is not full. */
size_t slab_take(struct slab *slab, size_t bytes);
void slab_put_back(struct slab *slab, size_t offset);

/* False unless the offset lies in a slot that is taken. */
bool slab_find(const struct slab *slab, size_t offset, struct slot_use *use);

#endif
