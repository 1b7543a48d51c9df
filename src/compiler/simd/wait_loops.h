/* The loops that could wait for another thread: all that can observe one, unless it is proved that nothing
 * they observe decides when they end. No result depends on what else is said of a loop here. */
#ifndef HEDDLE_COMPILER_SIMD_WAIT_LOOPS_H
#define HEDDLE_COMPILER_SIMD_WAIT_LOOPS_H

#include "compiler/compilation.h"
#include "compiler/ir/ir.h"

/* In a region, calls of these stand on the edges into such a loop and on its back edges. */
#define LOOP_ENTRY "heddle.loop_entry"
#define LOOP_TURN "heddle.loop_turn"

enum { NO_LOOP = -1 };

struct wait_loop {
    int number; /* in its region */
    int outer; /* the number of the nearest such loop around it, or NO_LOOP; it counts this one's turns too */
    int turns; /* that it gets before its lanes are parked */
    bool spins; /* it seems to do nothing but wait */
    bool locks; /* it seems to end when it has taken something that the other lanes want */
};

/* Of a call of either. */
struct wait_loop wait_loop_of(LLVMValueRef marker);

static inline bool is_loop_marker(LLVMValueRef instruction)
{
    return is_call_to(instruction, LOOP_ENTRY) || is_call_to(instruction, LOOP_TURN);
}

/* Both take reducible code. All that is not a region runs for one thread, and calls the runtime wherever that
 * may be waiting. */
void add_polls_to_scalar_code(struct compilation *compilation);
void mark_wait_loops(struct compilation *compilation, LLVMValueRef region);

/* Whether the instruction, or a function that it calls, may observe another thread. */
bool may_observe_through_calls(LLVMValueRef instruction);

#endif
