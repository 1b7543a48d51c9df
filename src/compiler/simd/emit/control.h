/* A phase's control flow. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_CONTROL_H
#define HEDDLE_COMPILER_SIMD_EMIT_CONTROL_H

#include "compiler/simd/emit/emitter.h"

/* Runs a phase on the lanes of the current mask, and leaves the builder where they have ended it. */
void emit_phase(struct emitter *e, LLVMValueRef phase, const struct analysis *analysis);

#endif
