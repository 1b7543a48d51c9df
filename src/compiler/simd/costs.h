/* How many lanes a region should have. One is faster where each thread walks through memory on its own, as in
 * a sparse product, or where its own vector types fill the registers. */
#ifndef HEDDLE_COMPILER_SIMD_COSTS_H
#define HEDDLE_COMPILER_SIMD_COSTS_H

#include "compiler/simd/plan.h"

/* Rough cycles for one thread. Only their ratios matter. */
struct cost {
    double vector;
    double scalar;    /* the instructions of one thread at a time */
    double stalls;    /* what that would lose on top, to branches and addresses that differ between threads */
    double scattered; /* the part of `vector` that goes to gathers, scatters and records */
    double own_bytes; /* of the widest vector type that it computes with itself */
    double carried;   /* the bytes of one thread that the busiest loop keeps in vectors from turn to turn */
};

/* A narrowed team on one lane would be one thread, which runs the iterations of its outermost loop in order.
 */
struct cost cost_of_plan(const struct compilation *compilation, const struct plan *plan, bool is_narrowed);

/* `lanes` are those of the plan that has this cost, and `most` the most that the region has threads for. */
struct width choose_lanes(const struct compilation *compilation, struct cost cost, unsigned lanes,
                          unsigned most);
/* For a narrowed team with a reduction. */
bool should_reduce_alone(struct cost cost);

#endif
