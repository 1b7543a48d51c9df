/* How a region's threads are dealt to vector lanes.
 *
 * The threads form `rows` rows of `row_length`. A vector holds one or more segments, each a run of neighbours
 * from one row, so that a 16 x 16 block has contiguous accesses too. Lanes past a row's end stay inactive. */
#ifndef HEDDLE_COMPILER_SIMD_GEOMETRY_H
#define HEDDLE_COMPILER_SIMD_GEOMETRY_H

#include "compiler/compilation.h"

enum {
    MAX_SPANNED_BLOCKS = 1024,
    MAX_SEGMENTS = 4,
    MIN_LANES = 8,
    MAX_LANES = HEDDLE_MAX_LANES,
    MAX_CHOSEN_LANES = 32 /* only a warp has more */
};

/* Calls of these five are all that a region knows of its thread after place_threads. */
#define SEED_COLUMN "heddle.column"
#define SEED_ROW "heddle.row"
#define SEED_LANE "heddle.vector_lane"
#define SEED_VECTOR "heddle.vector_number"
#define SEED_BLOCK "heddle.extra_block"

struct geometry {
    unsigned lanes;
    unsigned segment_lanes;
    unsigned segments;
    bool whole_warps;    /* each vector has to be a warp, or hold all threads */
    bool spans_blocks;   /* each vector runs in a row of blocks before the next one starts */
    uint32_t row_length; /* 0 if only known at run time; there is one row then */
    uint32_t rows;
    uint32_t vectors_per_row; /* at most, if the row's length is not known */
    uint32_t vectors;         /* likewise */
};

/* Chooses the geometry, and rewrites the region's thread ids in terms of the seeds. */
struct geometry place_threads(struct compilation *compilation, LLVMValueRef region, unsigned most_lanes);

LLVMValueRef build_seed(LLVMBuilderRef builder, const struct geometry *geometry, const char *name);
LLVMValueRef build_block_size(const struct compilation *compilation, LLVMBuilderRef builder,
                              unsigned dimension);

/* One of a thread's ids, from its number in the region. */
LLVMValueRef build_id_from_index(const struct compilation *compilation, LLVMBuilderRef builder,
                                 LLVMValueRef index, unsigned dimension);

#endif
