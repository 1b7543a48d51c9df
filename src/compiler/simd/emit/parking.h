/* Setting lanes aside, and going on with them. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_PARKING_H
#define HEDDLE_COMPILER_SIMD_EMIT_PARKING_H

#include "compiler/simd/emit/emitter.h"

void prepare_parking(struct emitter *e);
/* Around each run of a phase that has sites, or of its resumption. Both sets of lanes are i32 values. */
void begin_vector_with_sites(struct emitter *e, int phase, LLVMValueRef live_lanes,
                             LLVMValueRef parked_lanes);
void end_vector_with_sites(struct emitter *e);
/* Emits a call that resumption.h or wait_loops.h describes, or returns false. */
bool emit_parking_marker(struct emitter *e, LLVMValueRef call);
LLVMValueRef build_none_parked(struct emitter *e);
/* Asks the runtime for lanes to go on with. All are i32 values. */
struct unparked {
    LLVMValueRef vector, phase, lanes, still_parked;
};
struct unparked build_unpark(struct emitter *e, LLVMBasicBlockRef none_left);

#endif
