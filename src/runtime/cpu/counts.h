/* A worker counts in memory of its own, and hands on the sums when it has run its share of a launch. */
#ifndef HEDDLE_RUNTIME_CPU_COUNTS_H
#define HEDDLE_RUNTIME_CPU_COUNTS_H

#include "runtime/cpu/grid.h"

/* Fails the launch if there is no memory. */
bool counts_open(struct share *share);
void counts_close(struct share *share);

/* `heddle profile --gpu` counts one block in this many. The number is odd, so as to miss few columns of a
 * grid. */
static inline uint64_t sampling_stride(const struct heddle_block *block)
{
    enum { MOST_COUNTED_THREADS = 1 << 20 };
    uint64_t blocks = (uint64_t)block->grid[0] * block->grid[1] * block->grid[2],
             most = MOST_COUNTED_THREADS / (block->size[0] * block->size[1] * block->size[2]);
    return howmany(blocks, most) | 1;
}

#endif
