/* clang's call that deals out a loop with a static schedule. It is given the addresses of four variables. */
#ifndef HEDDLE_COMPILER_OPENMP_LOOP_CALL_H
#define HEDDLE_COMPILER_OPENMP_LOOP_CALL_H

#include "abi/device.h"
#include "compiler/compilation.h"
#include "compiler/ir/graph.h"

enum { LOOP_SCHEDULE = 2, LOOP_IS_LAST, LOOP_LOWER, LOOP_UPPER, LOOP_STRIDE, LOOP_STEP, LOOP_CHUNK };

bool is_load_of(LLVMValueRef value, LLVMValueRef address);

/* Whether the value is such a call among threads, and an array of all of them. */
bool starts_static_loop(LLVMValueRef value);
LLVMValueRef *static_loop_starts(LLVMModuleRef module);
/* An array of those among teams. */
LLVMValueRef *distribute_loop_starts(LLVMModuleRef module);

/* The call that starts a loop whose threads ask for their chunks, and an array of all of them. Of the
 * operands above it has only the schedule in the same place. */
enum { DISPATCH_CHUNK = 6 };
bool starts_dispatched_loop(LLVMValueRef value);
LLVMValueRef *dispatched_loop_starts(LLVMModuleRef module);
/* The call that asks for each chunk of that loop. May be null. */
enum { REQUEST_LOWER = 3, REQUEST_UPPER };
LLVMValueRef request_after(LLVMValueRef start);

/* Without its modifiers. Zero if it is not a constant, which clang's always is. */
int32_t loop_schedule(LLVMValueRef start);

/* Whether a team's chunks go to a parallel region, as in `distribute parallel for`. */
bool hands_chunks_to_region(LLVMValueRef start);

/* Whether threads take one iteration at a time, which is clang's default on a GPU. */
bool deals_single_iterations(LLVMValueRef start);

/* The node that leaves one of clang's loops at its end, or else goes to its first successor. May be NO_NODE.
 */
int test_of_loop(const struct graph *graph, int header);

bool has_signed_counter(LLVMValueRef start);
/* An array of the additions of the stride, each to a bound or to the counter. */
LLVMValueRef *steps_of(LLVMValueRef start);
/* Makes them stop at the type's largest number, which no iteration has. clang lets them overflow. */
void saturate_steps(struct compilation *compilation, LLVMValueRef start);

#endif
