/* Splits a short worksharing loop in two for the SIMD engine: a copy for the turns in which every thread has
 * an iteration, and the original for the last. The copy's test is the same for all threads, so its vector
 * code has no masks. That makes a loop that streams through memory two to three times as fast. */
#include "compiler/ir/graph.h"
#include "compiler/openmp/loop_call.h"
#include "compiler/openmp/narrowed_team.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

/* In instructions before any optimization. A longer loop hardly notices its masks, but takes time to compile.
 */
enum { SIZE_LIMIT = 400, MATH_CALL_SIZE = 100 };

struct split {
    struct compilation *compilation;
    LLVMValueRef start;
    struct graph graph;
    int header, entry;
    int test, body; /* the node that may leave the loop, and its successor within */
    struct {
        LLVMValueRef key, value;
    } *copies; /* of blocks too */
};

/* The loop, and the dead ends that its body leads to, such as a failed assertion. */
static bool is_copied(const struct split *split, int node)
{
    return loop_contains(&split->graph, split->header, node) || dominates(&split->graph, split->body, node);
}

static bool find_test(struct split *split)
{
    split->test = test_of_loop(&split->graph, split->header);
    if (split->test != NO_NODE)
        split->body = split->graph.nodes[split->test].successors[0];
    return split->test != NO_NODE;
}

/* clang's loop follows the call directly. */
static bool find_loop(struct split *split)
{
    const struct graph *graph = &split->graph;
    split->entry = node_of(graph, split->start);
    if (split->entry == NO_NODE || arrlen(graph->nodes[split->entry].successors) != 1)
        return false;
    split->header = graph->nodes[split->entry].successors[0];
    if (!is_loop_header(graph, split->header) || arrlen(graph->nodes[split->header].predecessors) != 2 ||
        !find_test(split))
        return false;
    for (int n = 0; n < graph->count; n++)
        for_each_item (to, graph->nodes[n].successors)
            if (n != split->test && is_copied(split, n) && !is_copied(split, *to))
                return false;
    return true;
}

static int64_t size_of_function(LLVMValueRef function)
{
    /* A copy would have to get new alias scopes. */
    if (starts_with(name_of(function), "llvm.experimental.noalias."))
        return SIZE_LIMIT;
    int64_t size = starts_with(name_of(function), "__nv_") ? MATH_CALL_SIZE : 0;
    for_each_instruction_in (instruction, function)
        size++;
    return size;
}

static bool is_short(const struct split *split)
{
    int64_t size = 0;
    function_set callees = NULL;
    for (int n = 0; n < split->graph.count; n++) {
        if (!is_copied(split, n))
            continue;
        for_each_instruction (instruction, split->graph.nodes[n].block) {
            size++;
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                if (LLVMIsAFunction(LLVMGetOperand(instruction, i)))
                    set_add(&callees, LLVMGetOperand(instruction, i));
        }
    }
    add_callees(&callees, NULL);
    for (ptrdiff_t i = 0; i < hmlen(callees); i++)
        size += size_of_function(callees[i].key);
    hmfree(callees);
    return size <= SIZE_LIMIT;
}

static LLVMValueRef copy_of(struct split *split, LLVMValueRef value)
{
    LLVMValueRef copy = hmget(split->copies, value);
    return copy ? copy : value;
}

static LLVMBasicBlockRef copy_of_block(struct split *split, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(copy_of(split, LLVMBasicBlockAsValue(block)));
}

static void copy_block(struct split *split, int node)
{
    LLVMBuilderRef builder = split->compilation->builder;
    LLVMBasicBlockRef block = split->graph.nodes[node].block;
    LLVMBasicBlockRef copy = LLVMInsertBasicBlockInContext(split->compilation->context,
                                                           split->graph.nodes[split->header].block, "");
    hmput(split->copies, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(copy));
    LLVMPositionBuilderAtEnd(builder, copy);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    for_each_instruction (instruction, block) {
        LLVMValueRef twin;
        if (LLVMIsAPHINode(instruction))
            twin = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
        else if (node == split->test && LLVMIsATerminatorInst(instruction))
            twin = LLVMBuildBr(builder, split->graph.nodes[split->body].block);
        else
            LLVMInsertIntoBuilder(builder, twin = LLVMInstructionClone(instruction));
        hmput(split->copies, instruction, twin);
    }
}

static void connect_copy(struct split *split, LLVMValueRef original)
{
    LLVMValueRef twin = copy_of(split, original);
    for (int i = 0; i < LLVMGetNumOperands(twin); i++)
        LLVMSetOperand(twin, i, copy_of(split, LLVMGetOperand(twin, i)));
    for (unsigned i = 0; LLVMIsAPHINode(original) && i < LLVMCountIncoming(original); i++) {
        LLVMValueRef value = copy_of(split, LLVMGetIncomingValue(original, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(original, i);
        if (node_of_block(&split->graph, from) == NO_NODE)
            continue;
        from = copy_of_block(split, from);
        LLVMAddIncoming(twin, &value, &from, 1);
    }
}

/* With chunks of one, the stride is the size of the team. */
static LLVMValueRef emit_turn_count(struct split *split)
{
    LLVMBuilderRef builder = split->compilation->builder;
    LLVMValueRef start = split->start, one = LLVMGetOperand(start, LOOP_CHUNK);
    LLVMTypeRef type = LLVMTypeOf(one);
    emit_before(split->compilation, start);
    LLVMValueRef lower = LLVMBuildLoad2(builder, type, LLVMGetOperand(start, LOOP_LOWER), "");
    LLVMValueRef upper = LLVMBuildLoad2(builder, type, LLVMGetOperand(start, LOOP_UPPER), "");
    LLVMValueRef count = LLVMBuildAdd(builder, LLVMBuildSub(builder, upper, lower, ""), one, "");
    emit_before(split->compilation, LLVMGetNextInstruction(start));
    return LLVMBuildUDiv(builder, count,
                         LLVMBuildLoad2(builder, type, LLVMGetOperand(start, LOOP_STRIDE), ""), "");
}

/* The copy's header counts the turns down, and then hands its values to the original's. */
static void put_copy_first(struct split *split)
{
    LLVMBuilderRef builder = split->compilation->builder;
    const struct node *nodes = split->graph.nodes;
    const int *sources = nodes[split->header].predecessors;
    LLVMBasicBlockRef entry = nodes[split->entry].block, header = nodes[split->header].block;
    LLVMBasicBlockRef counter = copy_of_block(split, header);
    LLVMValueRef latch_branch =
        copy_of(split, LLVMGetBasicBlockTerminator(nodes[sources[sources[0] == split->entry]].block));
    LLVMValueRef turns = emit_turn_count(split);
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(entry), 0, counter);
    for_each_phi (phi, header)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (LLVMGetIncomingBlock(phi, i) == entry)
                LLVMSetOperand(phi, i, copy_of(split, phi));
    redirect_phis(header, entry, counter);

    LLVMBasicBlockRef rest = split_block_before(first_after_phis(counter));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(counter));
    LLVMPositionBuilderAtEnd(builder, counter);
    LLVMValueRef left = LLVMBuildPhi(builder, LLVMTypeOf(turns), "");
    LLVMValueRef values[] = {turns,
                             LLVMBuildSub(builder, left, LLVMGetOperand(split->start, LOOP_CHUNK), "")};
    LLVMBasicBlockRef blocks[] = {entry, LLVMGetInstructionParent(latch_branch)};
    LLVMAddIncoming(left, values, blocks, COUNT_OF(values));
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, left, ""), rest, header);
}

static void split_loop(struct compilation *compilation, LLVMValueRef start)
{
    struct split split = {compilation, start, .graph = graph_of(function_of(start))};
    if (find_loop(&split) && is_short(&split)) {
        for (int n = 0; n < split.graph.count; n++)
            if (is_copied(&split, n))
                copy_block(&split, n);
        for (ptrdiff_t i = 0; i < hmlen(split.copies); i++)
            if (LLVMIsAInstruction(split.copies[i].key))
                connect_copy(&split, split.copies[i].key);
        put_copy_first(&split);
    }
    hmfree(split.copies);
    graph_free(&split.graph);
}

void split_off_whole_turns(struct compilation *compilation)
{
    if (compilation->execution.engine != HEDDLE_ENGINE_SIMD)
        return;
    LLVMValueRef *starts = static_loop_starts(compilation->module);
    for_each_item (start, starts)
        if (deals_single_iterations(*start) &&
            !runs_alone(narrowed_team_of(compilation, function_of(*start))))
            split_loop(compilation, *start);
    arrfree(starts);
}
