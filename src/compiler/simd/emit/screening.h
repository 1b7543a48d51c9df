/* The checker's markers, as one call for all lanes. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_SCREENING_H
#define HEDDLE_COMPILER_SIMD_EMIT_SCREENING_H

#include "compiler/simd/emit/emitter.h"

/* False if it is none, or has to go lane by lane. */
bool emit_screening(struct emitter *e, LLVMValueRef call);

#endif
