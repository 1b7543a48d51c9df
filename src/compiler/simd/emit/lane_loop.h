/* What has no vector form runs for one active lane after another. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_LANE_LOOP_H
#define HEDDLE_COMPILER_SIMD_EMIT_LANE_LOOP_H

#include "compiler/simd/emit/emitter.h"

/* Gets one lane's operands, and returns its result. */
typedef LLVMValueRef lane_action(struct emitter *e, LLVMValueRef instruction, LLVMValueRef *operands);
LLVMValueRef build_copy(struct emitter *e, LLVMValueRef instruction, LLVMValueRef *operands);
LLVMValueRef build_lane_by_lane(struct emitter *e, LLVMValueRef instruction, lane_action *action);
void emit_lane_by_lane(struct emitter *e, LLVMValueRef instruction, lane_action *action);
/* Returns a wide value of the type. */
LLVMValueRef build_loads_in_loop(struct emitter *e, LLVMTypeRef type, LLVMValueRef addresses);

void free_scratch(struct emitter *e);

/* It stays there until the next lane loop, or the next vector of its type. */
LLVMValueRef build_in_scratch(struct emitter *e, LLVMValueRef vector);

#endif
