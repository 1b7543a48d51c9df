/* Operations between the lanes of a warp. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_WARP_H
#define HEDDLE_COMPILER_SIMD_EMIT_WARP_H

#include "compiler/simd/emit/emitter.h"

void emit_warp_operation(struct emitter *e, LLVMValueRef call);

#endif
