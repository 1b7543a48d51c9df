/* A thread that spins holds up the lanes beside it, the warps after it and the blocks after that. So a loop
 * counts as waiting if it may poll one address again and again, and branches on what it sees. Loops that
 * make progress by themselves are told apart: compare-and-swap updates, work queues, pointer chasing. */
#include "compiler/ir/graph.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"

enum { MAX_STEPS = 12 };

struct loop {
    const struct graph *graph;
    int header;
};

static bool is_inside(struct loop loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && loop_contains(loop.graph, loop.header, node_of(loop.graph, value));
}

static bool is_carried(struct loop loop, LLVMValueRef value)
{
    return LLVMIsAPHINode(value) && node_of(loop.graph, value) == loop.header;
}

/* Whether `value` may just be what the header's `phi` was in this iteration. */
static bool may_copy(struct loop loop, LLVMValueRef value, LLVMValueRef phi, int steps)
{
    if (value == phi || steps == 0)
        return true;
    if (!is_inside(loop, value) || is_carried(loop, value))
        return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    bool may_add_zero = (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr) &&
                        is_inside(loop, LLVMGetOperand(value, 0)) &&
                        is_inside(loop, LLVMGetOperand(value, LLVMGetNumOperands(value) - 1));
    if (opcode != LLVMPHI && opcode != LLVMSelect && !may_add_zero)
        return false;
    for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(value); i++)
        if (LLVMGetOperand(value, i) != value && may_copy(loop, LLVMGetOperand(value, i), phi, steps - 1))
            return true;
    return false;
}

static bool is_update(LLVMValueRef value)
{
    return LLVMIsAAtomicRMWInst(value) && LLVMGetAtomicRMWBinOp(value) != LLVMAtomicRMWBinOpXchg &&
           LLVMGetAtomicRMWBinOp(value) != LLVMAtomicRMWBinOpOr &&
           LLVMGetAtomicRMWBinOp(value) != LLVMAtomicRMWBinOpAnd && !LLVMIsNull(LLVMGetOperand(value, 1));
}

/* Whether the value may be the same in one iteration after another. */
static bool may_stand_still(struct loop loop, LLVMValueRef value, int steps)
{
    if (!is_inside(loop, value) || steps == 0)
        return true;
    if (is_update(value))
        return false;
    bool carried = is_carried(loop, value), picks = LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
    for (int i = LLVMIsASelectInst(value) != NULL; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        bool is_entry = carried && node_of_block(loop.graph, LLVMGetIncomingBlock(value, i)) < loop.header;
        bool still =
            carried ? !is_entry && (!is_inside(loop, operand) || may_copy(loop, operand, value, MAX_STEPS))
                    : may_stand_still(loop, operand, steps - 1);
        if (still == picks)
            return still;
    }
    return !picks;
}

static bool is_only_accessed(LLVMValueRef pointer)
{
    for_each_use (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool harmless = LLVMIsALoadInst(user) || LLVMIsAIntrinsicInst(user) ||
                        (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) ||
                        (LLVMIsAGetElementPtrInst(user) && is_only_accessed(user));
        if (!harmless)
            return false;
    }
    return true;
}

/* A volatile local variable, say. */
static bool is_known_to_one_thread(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMIsAAllocaInst(pointer) && is_only_accessed(pointer);
}

static bool is_poll(LLVMValueRef instruction)
{
    return (LLVMIsALoadInst(instruction) && is_ordered_access(instruction) &&
            !is_known_to_one_thread(address_of(instruction))) ||
           LLVMIsAAtomicCmpXchgInst(instruction) ||
           (LLVMIsAAtomicRMWInst(instruction) && !is_update(instruction));
}

static bool is_used_poll(LLVMValueRef instruction)
{
    return is_poll(instruction) && LLVMGetFirstUse(instruction) &&
           !starts_with(name_of(function_of(instruction)), LOCK_BETWEEN_WARPS);
}

static bool may_leave(struct loop loop, LLVMValueRef terminator)
{
    for_each_item (to, loop.graph->nodes[node_of(loop.graph, terminator)].successors)
        if (!loop_contains(loop.graph, loop.header, *to))
            return true;
    return false;
}

static bool decides_a_branch(struct loop loop, LLVMValueRef poll, bool only_exits)
{
    struct {
        LLVMValueRef key;
    } *reached = NULL;
    hmputs(reached, (__typeof__(*reached)){poll});
    bool decides = false;
    for (ptrdiff_t i = 0; i < hmlen(reached) && !decides; i++)
        for_each_use (use, reached[i].key) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!is_inside(loop, user))
                continue;
            decides |= LLVMIsATerminatorInst(user) && (!only_exits || may_leave(loop, user));
            hmputs(reached, (__typeof__(*reached)){user});
        }
    hmfree(reached);
    return decides;
}

static bool derives_from_memory_at(struct loop loop, LLVMValueRef value, LLVMValueRef address, int steps)
{
    if (!is_inside(loop, value) || steps == 0)
        return false;
    if (LLVMIsALoadInst(value) || LLVMIsAAtomicCmpXchgInst(value))
        return address_of(value) == address;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (derives_from_memory_at(loop, LLVMGetOperand(value, i), address, steps - 1))
            return true;
    return false;
}

/* A swap that expects what it last saw fails only when another thread has succeeded. */
static bool retries_update(struct loop loop, LLVMValueRef address)
{
    for (int n = loop.header; n < loop.graph->nodes[loop.header].loop_end; n++)
        for_each_instruction (instruction, loop.graph->nodes[n].block)
            if (LLVMIsAAtomicCmpXchgInst(instruction) && address_of(instruction) == address &&
                derives_from_memory_at(loop, LLVMGetOperand(instruction, 1), address, MAX_STEPS / 2))
                return true;
    return false;
}

static bool may_repeat_poll(struct loop loop, LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    if (callee)
        return !LLVMIsDeclaration(callee) && function_reaches(callee, is_used_poll);
    return is_poll(instruction) && may_stand_still(loop, address_of(instruction), MAX_STEPS) &&
           !retries_update(loop, address_of(instruction));
}

static bool is_yield(LLVMValueRef instruction)
{
    return is_call_to(instruction, THREAD_YIELD) &&
           !starts_with(name_of(function_of(instruction)), LOCK_BETWEEN_WARPS);
}

static bool may_yield(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return is_yield(instruction) || (callee && function_reaches(callee, is_yield));
}

struct habits {
    bool yields;
    bool counts; /* it ends by itself, whatever it polls */
    bool sweeps; /* it works its way through memory */
    bool has_barrier;
};

static struct habits habits_of(struct loop loop)
{
    struct habits habits = {0};
    for (int n = loop.header; n < loop.graph->nodes[loop.header].loop_end; n++)
        for_each_instruction (instruction, loop.graph->nodes[n].block) {
            habits.counts |= LLVMIsABranchInst(instruction) && may_leave(loop, instruction) &&
                             !may_stand_still(loop, LLVMGetCondition(instruction), MAX_STEPS);
            habits.sweeps |= (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
                             !may_stand_still(loop, address_of(instruction), MAX_STEPS);
            habits.has_barrier |= is_barrier(instruction);
            habits.yields |= may_yield(instruction);
        }
    return habits;
}

static bool is_waiting(struct loop loop)
{
    struct habits habits = habits_of(loop);
    if (habits.yields)
        return true;
    /* A poll only cuts such a loop short. One that counts and does nothing else is a wait with a time limit.
     */
    if (habits.counts && habits.sweeps)
        return false;
    for (int n = loop.header; n < loop.graph->nodes[loop.header].loop_end; n++)
        for_each_instruction (instruction, loop.graph->nodes[n].block) {
            if (!may_repeat_poll(loop, instruction) || !decides_a_branch(loop, instruction, habits.counts))
                continue;
            /* Warps take turns at a barrier, but blocks do not. */
            if (!habits.has_barrier || callee_of(instruction) ||
                !points_to_shared_memory(address_of(instruction)))
                return true;
        }
    return false;
}

bool has_spin_loop(LLVMValueRef function)
{
    bool polls = false;
    for_each_instruction_in (instruction, function)
        polls |= is_poll(instruction) || is_yield(instruction) ||
                 (callee_of(instruction) && !LLVMIsDeclaration(callee_of(instruction)));
    if (!polls)
        return false;
    struct graph graph = graph_of(function);
    bool waits = false;
    for (int n = 0; n < graph.count && !waits; n++)
        waits = is_loop_header(&graph, n) && is_waiting((struct loop){&graph, n});
    graph_free(&graph);
    return waits;
}
