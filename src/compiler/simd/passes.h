/* The steps that simd.c takes before a region is vectorized, and after. */
#ifndef HEDDLE_COMPILER_SIMD_PASSES_H
#define HEDDLE_COMPILER_SIMD_PASSES_H

#include "compiler/simd/frame.h"
#include "compiler/simd/plan.h"

/* inlining.c: marks as always_inline what recursion and a limit on growth allow. Returns whether any is. */
bool choose_functions_to_inline(struct compilation *compilation);

/* obstacles.c: returns null, or why the kernel needs the reference engine. */
const char *find_obstacle(struct compilation *compilation);

/* scalar_waits.c */
void add_polls_to_scalar_code(struct compilation *compilation);

/* lane_fibers.c: after add_polls_to_scalar_code, and before mark_wait_loops. */
void move_calls_to_fibers(struct compilation *compilation, LLVMValueRef region);

/* dynamic_locals.c: leaves the regions only locals of a fixed size. */
void lower_dynamic_locals(struct compilation *compilation);

/* explain.c: the second is for a plan that gives way to one of a single lane, and returns its text. */
void explain_plan(const struct compilation *compilation, const struct plan *plan);
char *explain_rejected_plan(const struct compilation *compilation, const struct plan *plan);

/* vector_casts.c: before the scalarizer. */
void spell_out_vector_casts(struct compilation *compilation, LLVMValueRef region);

/* private_memory.c: moves the region's local variables to the frame. */
void place_private_memory(struct compilation *compilation, LLVMValueRef region,
                          const struct geometry *geometry, struct frame *frame);

/* single_thread.c: lowers the primitives in all code that is not a region. Returns the frame offset at which
 * that code reads its thread's number, or -1 if none does. */
int64_t lower_single_thread_code(struct compilation *compilation, struct frame *frame);

/* byte_products.c: on emitted code. */
void pair_byte_products(struct compilation *compilation, LLVMValueRef region);

/* interleave.c: has several vectors of an emitted region run at once, where each alone would wait for its own
 * results. The emitter puts this metadata on the step of each loop over the vectors. */
#define NEXT_VECTOR "heddle.next_vector"
void interleave_vectors(struct compilation *compilation, LLVMValueRef region);

/* pieces.c: moves most of a very long region's vector code to functions of its own. */
void cut_into_pieces(struct compilation *compilation, LLVMValueRef region);

/* Turns each call that ends the thread into a return. */
void return_instead_of_exiting(LLVMValueRef function);

/* Rewrites addresses that are a constant away from an earlier one as just that. */
void relate_neighbours(struct compilation *compilation, LLVMValueRef code);

#endif
