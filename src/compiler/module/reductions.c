/* Has each thread, or each team, combine its own private copies with the originals, where the plugin has
 * found that they cannot be passed between lanes as bytes (clang/reductions.h). clang's code is
 *
 *     if (__kmpc_nvptx_parallel_reduce_nowait_v2(copies, callbacks) == 1) combine;
 *
 * and becomes, without the callbacks,
 *
 *     turn = 0;
 *     do { if (__heddle_thread_combines(turn)) combine; } while (__heddle_thread_has_combined(turn++));
 */
#include "compiler/module/reductions.h"

#include <string.h>

#include "abi/reductions.h"
#include "compiler/ir/graph.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

#define REDUCE_PREFIX "__kmpc_nvptx_"

enum { MARK_ELEMENT, MARK_HAS_VARIABLE_LENGTH };

static _Noreturn void refuse(void)
{
    compiler_fail("a reduction's code has an unknown form. This is a bug in Heddle.");
}

/* The branch on a reduction's result that leads to the node, or null in a callback or an initializer. */
static LLVMValueRef branch_before(const struct graph *graph, int node)
{
    for (; node > 0; node = graph->nodes[node].dominator) {
        LLVMValueRef branch =
            LLVMIsABranchInst(LLVMGetBasicBlockTerminator(graph->nodes[graph->nodes[node].dominator].block));
        LLVMValueRef test =
            branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
        if (test && calls_prefix(LLVMGetOperand(test, 0), REDUCE_PREFIX) &&
            LLVMGetSuccessor(branch, 0) == graph->nodes[node].block)
            return branch;
    }
    return NULL;
}

static LLVMValueRef emit_end_of(struct compilation *compilation, LLVMValueRef copy)
{
    if (LLVMIsAAllocaInst(copy))
        return LLVMBuildGEP2(compilation->builder, LLVMGetAllocatedType(copy), copy,
                             VALUES(LLVMGetOperand(copy, 0)), "");
    if (!is_call_to(copy, "__kmpc_alloc_shared"))
        refuse();
    return LLVMBuildGEP2(compilation->builder, compilation->i8, copy, VALUES(LLVMGetOperand(copy, 0)), "");
}

static void leave_at_end(struct compilation *compilation, LLVMValueRef element, unsigned edge)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(element, edge));
    if (!LLVMIsConditional(branch) || LLVMGetSuccessor(branch, 1) != LLVMGetInstructionParent(element))
        refuse();
    emit_before(compilation, branch);
    LLVMSetCondition(branch,
                     LLVMBuildICmp(compilation->builder, LLVMIntEQ, LLVMGetIncomingValue(element, edge),
                                   emit_end_of(compilation, LLVMGetIncomingValue(element, 0)), ""));
}

/* clang's loop has a phi for the private element, and tests for the end before the first turn and after each.
 */
static void run_over_whole_copy(struct compilation *compilation, LLVMValueRef element)
{
    if (!LLVMIsAPHINode(element) || LLVMCountIncoming(element) != 2)
        refuse();
    leave_at_end(compilation, element, 0);
    leave_at_end(compilation, element, 1);
}

static LLVMValueRef emit_step(struct compilation *compilation, const char *name, LLVMValueRef turn)
{
    return emit_call_to(compilation, name, LLVMInt1TypeInContext(compilation->context), VALUES(turn));
}

void combine_in_turns(struct compilation *compilation, LLVMValueRef branch)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef test = LLVMGetCondition(branch), reduce = LLVMGetOperand(test, 0);
    bool is_of_teams = calls_prefix(reduce, REDUCE_PREFIX "teams_");
    LLVMBasicBlockRef before = LLVMGetInstructionParent(reduce), head = split_block_before(reduce);
    LLVMBasicBlockRef end = LLVMGetSuccessor(branch, 1), after = split_block_before(first_after_phis(end));

    emit_before(compilation, reduce);
    LLVMValueRef turn = LLVMBuildPhi(builder, compilation->i32, "");
    replace_and_erase(test,
                      emit_step(compilation, is_of_teams ? "__heddle_team_combines" : THREAD_COMBINES, turn));

    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(end));
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMValueRef goes_on = emit_step(
        compilation, is_of_teams ? "__heddle_team_has_combined" : "__heddle_thread_has_combined", turn);
    LLVMValueRef next = LLVMBuildAdd(builder, turn, emit_i32(compilation, 1), "");
    LLVMBuildCondBr(builder, goes_on, head, after);
    LLVMAddIncoming(turn, (LLVMValueRef[]){emit_i32(compilation, 0), next},
                    (LLVMBasicBlockRef[]){before, end}, 2);
    LLVMInstructionEraseFromParent(reduce);
}

/* clang takes a section's length as its last index less its first, plus a 1 that it promises will not wrap.
 * For an empty section it does. */
static void allow_empty_sections(LLVMValueRef function)
{
    for_each_instruction_in (sum, function)
        if (LLVMGetInstructionOpcode(sum) == LLVMAdd)
            LLVMSetNUW(sum, false);
}

/* A declared reduction's functions take two arguments, and the mark is a third. */
static void drop_extra_argument(struct compilation *compilation, LLVMValueRef mark)
{
    LLVMValueRef call = LLVMGetFirstUse(mark) ? LLVMIsACallInst(LLVMGetUser(LLVMGetFirstUse(mark))) : NULL;
    LLVMValueRef callee = call ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
    if (!callee || LLVMGetNumArgOperands(call) == LLVMCountParams(callee))
        return;
    emit_before(compilation, call);
    LLVMBuildCall2(compilation->builder, LLVMGlobalGetValueType(callee), callee,
                   VALUES(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)), "");
    LLVMInstructionEraseFromParent(call);
}

static void combine_in_function(struct compilation *compilation, LLVMValueRef function)
{
    struct graph graph = graph_of(function);
    function_set branches = NULL;
    for_each_instruction_in (mark, function) {
        if (!is_call_to(mark, HEDDLE_IN_PLACE_MARK))
            continue;
        LLVMValueRef element = LLVMGetOperand(mark, MARK_ELEMENT),
                     branch = branch_before(&graph, node_of(&graph, mark));
        if (branch)
            set_add(&branches, branch);
        if (branch && !LLVMIsNull(LLVMGetOperand(mark, MARK_HAS_VARIABLE_LENGTH)))
            run_over_whole_copy(compilation, element);
        replace_and_erase(mark, element);
    }
    graph_free(&graph);
    for (ptrdiff_t i = 0; i < hmlen(branches); i++)
        combine_in_turns(compilation, branches[i].key);
    hmfree(branches);
}

void combine_reductions_in_place(struct compilation *compilation)
{
    LLVMValueRef *marks = calls_named(compilation->module, HEDDLE_IN_PLACE_MARK);
    function_set functions = NULL;
    for_each_item (mark, marks) {
        drop_extra_argument(compilation, *mark);
        set_add(&functions, function_of(*mark));
    }
    for (ptrdiff_t i = 0; i < hmlen(functions); i++) {
        allow_empty_sections(functions[i].key);
        combine_in_function(compilation, functions[i].key);
    }
    hmfree(functions);
    arrfree(marks);
}
