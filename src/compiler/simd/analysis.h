/* The shapes of a phase's values and the schedule of its blocks. Each depends on the other, so both start
 * from the best case and are worsened until they agree. */
#ifndef HEDDLE_COMPILER_SIMD_ANALYSIS_H
#define HEDDLE_COMPILER_SIMD_ANALYSIS_H

#include "compiler/simd/geometry.h"
#include "compiler/simd/schedule.h"
#include "compiler/simd/shape.h"

struct premises {
    LLVMTargetDataRef layout;
    const struct geometry *geometry; /* null to compare all threads of the region, not one vector's */
    const struct shape *slots;
    /* If given: from such an instruction on, the threads that are compared may run at different times. */
    bool (*parts_threads)(LLVMValueRef instruction);
};

struct analysis {
    struct schedule schedule;
    struct derived_value {
        LLVMValueRef key;
        struct derivation value;
    } *derivations;
    bool *late; /* of each node: it can be entered after the threads have parted */
};

struct analysis analyze_phase(LLVMValueRef phase, const struct premises *premises);
void analysis_free(struct analysis *analysis);

bool is_seed(LLVMValueRef instruction);
struct shape shape_of_seed(const struct geometry *geometry, const char *name);

struct derivation derivation_of(const struct analysis *analysis, LLVMValueRef value);

static inline struct shape shape_of(const struct analysis *analysis, LLVMValueRef value)
{
    return derivation_of(analysis, value).shape;
}

#endif
