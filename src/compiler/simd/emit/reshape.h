/* Giving a vector a shape that the analysis has found or guessed for it. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_RESHAPE_H
#define HEDDLE_COMPILER_SIMD_EMIT_RESHAPE_H

#include "compiler/simd/emit/emitter.h"

/* The value's active lanes must have that shape. If it is a guarded one, the guard fails. */
struct lanes lanes_from_vector(struct emitter *e, LLVMValueRef value, struct shape shape);
void emit_linear_guess(struct emitter *e, LLVMValueRef call);

#endif
