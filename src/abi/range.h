/* OpenCL's view of a launch. A range with ragged edges, or too large for one grid, runs as several launches,
 * in each of which all blocks have one shape. */
#ifndef HEDDLE_ABI_RANGE_H
#define HEDDLE_ABI_RANGE_H

#include <stdint.h>

/* Past `dimensions`, offsets are 0 and sizes 1. */
struct heddle_range {
    uint64_t dimensions;
    uint64_t offset[3];
    uint64_t global_size[3];
    uint64_t enqueued_size[3];
    uint64_t group_count[3];
    uint64_t first_group[3]; /* the one that this launch's block 0 is */
};

/* What a kernel is compiled for. */
enum heddle_range_kind {
    HEDDLE_RANGE_NONE,  /* the grid is all there is */
    HEDDLE_RANGE_SMALL, /* whole groups from group 0, with no offset, and global sizes that fit an int */
    HEDDLE_RANGE_ANY,
};

#endif
