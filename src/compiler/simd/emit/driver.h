/* The body of a vectorized region: a loop over the block's vectors for each phase, and the way between them.
 */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_DRIVER_H
#define HEDDLE_COMPILER_SIMD_EMIT_DRIVER_H

#include "compiler/simd/frame.h"
#include "compiler/simd/plan.h"

/* `thread_word` is the frame offset at which functions that are not inlined read their thread's number, or
 * -1. */
void emit_region(struct compilation *compilation, LLVMValueRef region, const struct plan *plan,
                 struct frame *frame, int64_t thread_word);

#endif
