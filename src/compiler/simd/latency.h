/* Whether emitted code waits for its own results, so that several vectors at once would be faster. */
#ifndef HEDDLE_COMPILER_SIMD_LATENCY_H
#define HEDDLE_COMPILER_SIMD_LATENCY_H

#include "compiler/compilation.h"
#include "compiler/ir/graph.h"
#include "compiler/support/call_graph.h"

/* A loop over the vectors of a block, in emitted code. */
struct sweep {
    struct graph graph;
    int header, latch;
    LLVMValueRef counter, vectors;
    function_set varying; /* the values that differ between vectors */
    bool *is_shared; /* of each node: nothing up to its end has an effect, so vectors may run it together */
};

enum { MOST_INTERLEAVED = 8 };

/* From 1 to MOST_INTERLEAVED. */
unsigned vectors_to_interleave(const struct compilation *compilation, const struct sweep *sweep);

#endif
