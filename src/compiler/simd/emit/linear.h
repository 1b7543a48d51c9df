/* Instructions whose result is linear in the lane. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_LINEAR_H
#define HEDDLE_COMPILER_SIMD_EMIT_LINEAR_H

#include "compiler/simd/emit/emitter.h"

void emit_linear(struct emitter *e, LLVMValueRef instruction);

#endif
