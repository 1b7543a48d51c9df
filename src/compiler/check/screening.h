/* The code for screening a launch on the SIMD engine, as abi/screen.h describes it.
 *
 * At first it has hooks, as the code for tracing has. Just before it is vectorized they become two kinds of
 * marker, which the emitter makes one call for a whole vector. What is left is a call for one thread. */
#ifndef HEDDLE_COMPILER_CHECK_SCREENING_H
#define HEDDLE_COMPILER_CHECK_SCREENING_H

#include "abi/screen.h"
#include "compiler/check/hooks.h"

#define SCREEN_PREFIX "__heddle_screen_"
#define SCREEN_ACCESS SCREEN_PREFIX "access"
#define SCREEN_EVENT SCREEN_PREFIX "event"
/* The operands of each. The first is the site, or the event. */
enum { SCREEN_WHAT, SCREEN_THREAD, SCREEN_ADDRESS, SCREEN_BYTES, SCREEN_VALUE };
enum { SCREEN_NUMBER = SCREEN_ADDRESS };

LLVMValueRef emit_screened_local(struct compilation *compilation, uint64_t bytes, bool is_teams);
/* Makes the kernel fail, and so be traced, wherever it can tell a mistake by itself. */
void lower_suspicions(struct compilation *compilation);
/* For the code of one thread, once it has been optimized. It may refuse the kernel. */
void add_screening_markers(struct compilation *compilation);

/* Calls the function at this offset of the worker's struct heddle_screen. */
LLVMValueRef build_screen_call(LLVMBuilderRef builder, size_t offset, LLVMTypeRef result,
                               LLVMValueRef *arguments, unsigned count);
/* Whether a marker's reads may be clear, and the test of one i64 or of a vector of them. */
bool has_clear_range(LLVMValueRef marker);
LLVMValueRef build_is_clear(LLVMBuilderRef builder, LLVMValueRef marker, LLVMValueRef address);

#endif
