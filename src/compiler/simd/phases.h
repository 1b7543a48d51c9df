/* A region cut at its barriers into phases: functions for one thread that contain no barrier.
 *
 * Phase 0 starts where the region does, and each other one behind a barrier. A thread ends a phase by
 * returning, either for good or right after a call of PHASE_WAIT with the phase that it waits to run next.
 * The values that live across a barrier pass through slots. */
#ifndef HEDDLE_COMPILER_SIMD_PHASES_H
#define HEDDLE_COMPILER_SIMD_PHASES_H

#include "compiler/compilation.h"
#include "compiler/ir/ir.h"

#define PHASE_WAIT "heddle.wait"

struct phases {
    LLVMValueRef *functions; /* with the region's parameters; null for a phase that no thread reaches */
    LLVMTypeRef *slot_types;
};

/* Leaves the region fit only for deletion. The phases are in the form that schedule.h asks for. */
struct phases split_at_barriers(struct compilation *compilation, LLVMValueRef region);
void phases_free(struct phases *phases);

/* Leaves only two-way branches and natural loops. */
void make_reducible(struct compilation *compilation, LLVMValueRef function);

LLVMValueRef build_slot_load(LLVMBuilderRef builder, const struct phases *phases, int slot);
void build_slot_store(LLVMBuilderRef builder, int slot, LLVMValueRef value);

/* Each returns the number that the instruction names, or -1 if it is something else. */
int slot_loaded_by(LLVMValueRef instruction);
int slot_stored_by(LLVMValueRef instruction);
int phase_awaited_by(LLVMValueRef instruction);

static inline bool is_phase_marker(LLVMValueRef instruction)
{
    return slot_loaded_by(instruction) >= 0 || slot_stored_by(instruction) >= 0 ||
           phase_awaited_by(instruction) >= 0;
}

static inline LLVMValueRef value_stored_in_slot(LLVMValueRef store)
{
    return LLVMGetOperand(store, 1);
}

#endif
