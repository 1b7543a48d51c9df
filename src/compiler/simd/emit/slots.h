/* The values that live from one phase to the next. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_SLOTS_H
#define HEDDLE_COMPILER_SIMD_EMIT_SLOTS_H

#include "compiler/simd/emit/emitter.h"

LLVMValueRef frame_element(struct emitter *e, uint64_t offset, LLVMTypeRef type, LLVMValueRef index);
void place_slots(struct emitter *e);
void free_slots(struct emitter *e);
struct lanes load_slot(struct emitter *e, int number);
void store_slot(struct emitter *e, int number, LLVMValueRef value);
/* Once all vectors have ended a phase. */
void advance_common_slots(struct emitter *e);

#endif
