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

/* An edge into such a loop's header. */
struct marked_edge {
    LLVMBasicBlockRef from; /* which has no other successor */
    bool is_back_edge;
    LLVMValueRef observer; /* the loop's first, whose line stands for it */
    struct wait_loop loop;
};

/* An array. The function must be reducible, and gets blocks on its edges if it has such a loop. */
struct marked_edge *edges_of_wait_loops(struct compilation *compilation, LLVMValueRef function);
void emit_on_edge(struct compilation *compilation, const struct marked_edge *edge);

void mark_wait_loops(struct compilation *compilation, LLVMValueRef region);

/* Whether the instruction, or a function that it calls, may observe another thread. */
bool may_observe_through_calls(LLVMValueRef instruction);

#endif
