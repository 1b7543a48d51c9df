#include "runtime/slab.h"

#include <stdlib.h>
#include <sys/param.h>

#include "abi/kernel.h"

enum {
    LEAST_STEP_BITS = 4,
    STEP_BITS = 2, /* of the steps in a doubling */
    LARGEST_SLOT = 64 << 10,
    SLAB_BYTES = 256 << 10,
    PACKED_MARGIN = 16,
    IS_TAKEN = 1 << 30,
};

bool slot_shape_for(size_t bytes, size_t margin, size_t packed_alignment, struct slot_shape *shape)
{
    size_t lead = packed_alignment ? 0 : margin,
           trail = packed_alignment ? MIN(margin, PACKED_MARGIN) : margin;
    if (bytes > LARGEST_SLOT - lead - trail)
        return false;
    size_t alignment = packed_alignment ? packed_alignment : HEDDLE_MEMORY_ALIGNMENT;
    /* A step is a power of two, so rounding up to one keeps the alignment. */
    uint32_t last = (uint32_t)roundup(lead + MAX(bytes, 1) + trail, alignment) - 1;
    int step_bits = MAX(31 - __builtin_clz(last | 1) - STEP_BITS, LEAST_STEP_BITS);
    uint32_t steps = last >> step_bits;
    *shape = (struct slot_shape){((uint32_t)(step_bits - LEAST_STEP_BITS) << STEP_BITS) + steps,
                                 (steps + 1) << step_bits, (uint32_t)lead, packed_alignment != 0};
    return true;
}

struct slab *slab_create(struct slot_shape shape)
{
    uint32_t count = SLAB_BYTES / shape.bytes;
    struct slab *slab = malloc(sizeof *slab + count * sizeof *slab->slots);
    if (slab)
        *slab = (struct slab){shape, .count = count};
    return slab;
}

size_t slab_take(struct slab *slab, size_t bytes)
{
    uint32_t slot = slab->first_free;
    slab->first_free = slot == slab->untouched ? ++slab->untouched : slab->slots[slot];
    slab->slots[slot] = IS_TAKEN | (uint32_t)bytes;
    slab->taken++;
    return (size_t)slot * slab->shape.bytes + slab->shape.lead;
}

void slab_put_back(struct slab *slab, size_t offset)
{
    uint32_t slot = (uint32_t)offset / slab->shape.bytes;
    slab->slots[slot] = slab->first_free;
    slab->first_free = slot;
    slab->taken--;
}

bool slab_find(const struct slab *slab, size_t offset, struct slot_use *use)
{
    size_t slot = offset / slab->shape.bytes;
    if (slot >= slab->untouched || !(slab->slots[slot] & IS_TAKEN))
        return false;
    *use = (struct slot_use){slot * slab->shape.bytes + slab->shape.lead, slab->slots[slot] & ~IS_TAKEN};
    return true;
}
