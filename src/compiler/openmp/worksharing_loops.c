/* Rewrites the tests of clang's loops with a chunk size.
 *
 * Static ones step a counter past the loop's end and then compare it, so they go astray if that is near the
 * end of the counter's type, as in `i < INT_MAX`. All have shapes that LLVM cannot tidy, and that would cost
 * every vector of iterations several instructions. */
#include "compiler/openmp/loop_call.h"
#include "compiler/passes.h"
#include "compiler/support/emit.h"

static LLVMValueRef emit_variable(struct compilation *compilation, LLVMValueRef start, unsigned operand)
{
    return LLVMBuildLoad2(compilation->builder, LLVMTypeOf(LLVMGetOperand(start, LOOP_CHUNK)),
                          LLVMGetOperand(start, operand), "");
}

/* With chunks of one, saturating would hide that neighbouring threads have neighbouring iterations. So the
 * loop asks before each step whether there is room for it, and never looks at a counter that is past the end.
 */
static void test_before_step(struct compilation *compilation, LLVMValueRef start, LLVMValueRef step,
                             const struct graph *graph)
{
    LLVMBuilderRef builder = compilation->builder;
    int node = node_of(graph, step), entry = node_of(graph, start);
    /* For an `if` clause on `simd`, clang makes two loops on the same variables. */
    if (node == NO_NODE || entry == NO_NODE || !dominates(graph, entry, node))
        return;
    int header = graph->nodes[node].loop;
    int test = header == NO_NODE ? NO_NODE : test_of_loop(graph, header);
    if (test == NO_NODE || arrlen(graph->nodes[header].predecessors) != 2)
        return;
    emit_before(compilation, start);
    LLVMValueRef first = emit_variable(compilation, start, LOOP_LOWER);
    LLVMValueRef end = LLVMBuildAdd(builder, emit_variable(compilation, start, LOOP_UPPER),
                                    LLVMGetOperand(start, LOOP_CHUNK), "");
    emit_before(compilation, LLVMGetNextInstruction(start));
    LLVMValueRef thread = LLVMBuildSub(builder, emit_variable(compilation, start, LOOP_LOWER), first, "");
    LLVMValueRef has_first =
        LLVMBuildICmp(builder, LLVMIntULT, thread, LLVMBuildSub(builder, end, first, ""), "");
    LLVMValueRef stride = emit_variable(compilation, start, LOOP_STRIDE);
    bool is_signed = has_signed_counter(start);
    LLVMValueRef limit =
        is_signed ? LLVMBuildSub(builder, end, stride, "")
                  : emit_intrinsic(compilation, "llvm.usub.sat", LLVMTypeOf(end), VALUES(end, stride));
    emit_before(compilation, step);
    LLVMValueRef has_next =
        LLVMBuildICmp(builder, is_signed ? LLVMIntSLT : LLVMIntULT, LLVMGetOperand(step, 0), limit, "");

    emit_before(compilation, LLVMGetFirstInstruction(graph->nodes[header].block));
    LLVMValueRef goes_on = LLVMBuildPhi(builder, LLVMTypeOf(has_next), "");
    for_each_item (from, graph->nodes[header].predecessors)
        LLVMAddIncoming(goes_on, loop_contains(graph, header, *from) ? &has_next : &has_first,
                        &graph->nodes[*from].block, 1);
    LLVMSetCondition(LLVMGetBasicBlockTerminator(graph->nodes[test].block), goes_on);
}

/* The test at the head of the loop over one chunk, whose counter starts at `lower`: `counter <= upper`, or
 * for an unsigned one `counter < upper + 1`. */
static bool is_chunk_test(LLVMValueRef test, LLVMValueRef lower, LLVMValueRef upper)
{
    LLVMValueRef counter = LLVMIsAICmpInst(test) ? LLVMIsAPHINode(LLVMGetOperand(test, 0)) : NULL;
    if (!counter || LLVMCountIncoming(counter) != 2 ||
        LLVMGetInstructionParent(counter) != LLVMGetInstructionParent(test))
        return false;
    LLVMValueRef bound = LLVMGetOperand(test, 1);
    return is_load_of(LLVMGetInstructionOpcode(bound) == LLVMAdd ? LLVMGetOperand(bound, 0) : bound, upper) &&
           is_load_of(LLVMGetIncomingValue(counter, 0), lower) !=
               is_load_of(LLVMGetIncomingValue(counter, 1), lower);
}

/* Except under `distribute`, clang loops over chunks and then within each, even where a chunk is one
 * iteration, as by default. */
static void run_inner_loop_once(struct compilation *compilation, LLVMValueRef test, LLVMValueRef lower)
{
    LLVMValueRef counter = LLVMGetOperand(test, 0);
    emit_before(compilation, counter);
    LLVMValueRef is_first = LLVMBuildPhi(compilation->builder, LLVMTypeOf(test), "");
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef value =
            LLVMConstInt(LLVMTypeOf(test), is_load_of(LLVMGetIncomingValue(counter, i), lower), false);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(counter, i);
        LLVMAddIncoming(is_first, &value, &from, 1);
    }
    replace_and_erase(test, is_first);
}

static void run_inner_loops_once(struct compilation *compilation, LLVMValueRef start, LLVMValueRef lower,
                                 LLVMValueRef upper)
{
    for_each_instruction_in (test, function_of(start))
        if (is_chunk_test(test, lower, upper))
            run_inner_loop_once(compilation, test, lower);
}

static void tidy_unit_chunks(struct compilation *compilation, LLVMValueRef start)
{
    LLVMValueRef lower = LLVMGetOperand(start, LOOP_LOWER), upper = LLVMGetOperand(start, LOOP_UPPER);
    LLVMValueRef *steps = steps_of(start);
    struct graph graph = graph_of(function_of(start));
    for_each_item (step, steps)
        if (!is_load_of(LLVMGetOperand(*step, 0), upper))
            test_before_step(compilation, start, *step, &graph);
    run_inner_loops_once(compilation, start, lower, upper);
    graph_free(&graph);
    arrfree(steps);
}

void tidy_worksharing_loops(struct compilation *compilation)
{
    LLVMValueRef *starts = static_loop_starts(compilation->module);
    for_each_item (start, starts) {
        if (deals_single_iterations(*start))
            tidy_unit_chunks(compilation, *start);
        else
            saturate_steps(compilation, *start);
    }
    arrfree(starts);
    starts = dispatched_loop_starts(compilation->module);
    for_each_item (start, starts) {
        LLVMValueRef request = request_after(*start);
        if (request && deals_single_iterations(*start))
            run_inner_loops_once(compilation, *start, LLVMGetOperand(request, REQUEST_LOWER),
                                 LLVMGetOperand(request, REQUEST_UPPER));
    }
    arrfree(starts);
}
