/* How the phases of a region follow one another, and what each slot has to hold. */
#ifndef HEDDLE_COMPILER_SIMD_PLAN_H
#define HEDDLE_COMPILER_SIMD_PLAN_H

#include "compiler/simd/analysis.h"
#include "compiler/simd/phases.h"
#include "compiler/simd/sites.h"

/* What can be proved. A barrier's promise that all threads are at the same call is not relied on. */
enum barrier_divergence {
    BARRIERS_UNIFORM,    /* all threads end a phase in the same way */
    BARRIERS_WITH_EXITS, /* some may return, but the rest wait at one barrier */
    BARRIERS_DIVERGENT,  /* threads may wait at different barriers */
};

struct plan {
    struct geometry geometry;
    struct phases phases;
    enum barrier_divergence divergence;
    struct shape *region_shapes; /* of each slot, among all threads */
    struct shape *vector_shapes; /* and within a vector */
    struct analysis *analyses;   /* of each phase, within a vector */
    bool has_parking;            /* some operations are flagged (sites.h) */
    ptrdiff_t barrier_slots;     /* the slots after these are the sites' */
    /* From add_parking. */
    struct site *sites;
    LLVMValueRef *resumptions; /* of each phase; null for one without sites */
    struct analysis *resumed_analyses;
};

/* Takes the phases over. */
struct plan plan_region(struct compilation *compilation, struct geometry geometry, struct phases phases);
/* Turns the flagged operations into sites, and gives their phases resumptions. */
void add_parking(struct compilation *compilation, struct plan *plan);
void plan_free(struct plan *plan);

#endif
