/* Unroll and jam, for the loops over a block's vectors. A vector whose code is one long chain of dependences
 * leaves most of the processor idle, so several run that code together, instruction by instruction.
 *
 * They share only what comes before their first effect, and then finish one after another. So if they
 * disagree at a shared branch, nothing has happened yet, and the original loop runs the rest of the block. */
#include <llvm-c/DebugInfo.h>

#include "compiler/simd/latency.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/emit.h"

struct copy {
    LLVMValueRef key, value;
};

/* From the shared code to the code that each vector runs alone. */
struct edge {
    int from, to;
    LLVMBasicBlockRef leaving;
    LLVMBasicBlockRef arriving[MOST_INTERLEAVED];
};

struct jam {
    struct compilation *compilation;
    const struct sweep *sweep;
    unsigned count;
    struct copy *copies[MOST_INTERLEAVED]; /* of instructions and blocks, for each vector */
    struct copy *locals[MOST_INTERLEAVED]; /* that take its values out of the shared code */
    struct edge *edges;
    LLVMBasicBlockRef give_up;
    LLVMBasicBlockRef finish[MOST_INTERLEAVED + 1]; /* where each vector goes on alone; then the next turn */
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `n` */
#define for_each_node(n, sweep) for (int n = (sweep)->header; (n) <= (sweep)->latch; (n)++)

static LLVMBasicBlockRef block_at(const struct sweep *sweep, int node)
{
    return sweep->graph.nodes[node].block;
}

static bool has_effect(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return is_ordered_access(instruction);
    return !is_pure(instruction) && !LLVMIsAPHINode(instruction) && !LLVMIsABranchInst(instruction) &&
           !calls_prefix(instruction, "llvm.masked.load.") &&
           !calls_prefix(instruction, "llvm.masked.gather.");
}

/* In an inner loop, everything comes after the effect of an earlier turn. */
static void split_before_effects(LLVMValueRef counter)
{
    struct graph graph = graph_of(function_of(counter));
    int header = node_of(&graph, counter);
    bool *is_late = zeroed_array(graph.count, sizeof *is_late);
    for (int n = header; header != NO_NODE && n < graph.nodes[header].loop_end; n++) {
        LLVMValueRef effect = LLVMGetFirstInstruction(graph.nodes[n].block);
        while (effect && !has_effect(effect))
            effect = LLVMGetNextInstruction(effect);
        if (effect && !is_late[n] && graph.nodes[n].loop == header)
            split_block_before(effect);
        for_each_item (next, graph.nodes[n].successors)
            is_late[*next] |= is_late[n] || effect;
    }
    arrfree(is_late);
    graph_free(&graph);
}

/* It counts by one, carries nothing else round, and is left only at its end, with no values. */
static bool is_plain_loop(struct sweep *sweep)
{
    const struct graph *graph = &sweep->graph;
    if (sweep->header == NO_NODE || !is_loop_header(graph, sweep->header) ||
        LLVMCountIncoming(sweep->counter) != 2 ||
        first_phi(block_at(sweep, sweep->header)) != sweep->counter || next_phi(sweep->counter))
        return false;
    sweep->latch = graph->nodes[sweep->header].loop_end - 1;
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block_at(sweep, sweep->latch)));
    LLVMValueRef test =
        branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    if (!test || LLVMGetICmpPredicate(test) != LLVMIntSLT ||
        LLVMGetSuccessor(branch, 0) != block_at(sweep, sweep->header) ||
        LLVMGetOperand(test, 0) != incoming_value(sweep->counter, block_at(sweep, sweep->latch)))
        return false;
    sweep->vectors = LLVMGetOperand(test, 1);
    for_each_node (n, sweep) {
        for_each_item (next, graph->nodes[n].successors)
            if (n != sweep->latch && !loop_contains(graph, sweep->header, *next))
                return false;
        for_each_instruction (instruction, block_at(sweep, n))
            for_each_use (use, instruction)
                if (!loop_contains(graph, sweep->header, node_of(graph, LLVMGetUser(use))))
                    return false;
    }
    return true;
}

static void mark_unshared(struct sweep *sweep, int node)
{
    if (!sweep->is_shared[node])
        return;
    sweep->is_shared[node] = false;
    for_each_item (next, sweep->graph.nodes[node].successors)
        if (node != sweep->latch)
            mark_unshared(sweep, *next);
}

static void survey(struct sweep *sweep)
{
    sweep->is_shared = zeroed_array(sweep->graph.count, sizeof *sweep->is_shared);
    for_each_node (n, sweep)
        sweep->is_shared[n] = n != sweep->latch;
    for_each_node (n, sweep)
        for_each_instruction (instruction, block_at(sweep, n))
            if (has_effect(instruction))
                mark_unshared(sweep, n);
    set_add(&sweep->varying, sweep->counter);
    for (ptrdiff_t i = 0; i < hmlen(sweep->varying); i++)
        for_each_use (use, sweep->varying[i].key)
            set_add(&sweep->varying, LLVMGetUser(use));
}

static LLVMBasicBlockRef add_block(const struct jam *jam)
{
    return LLVMInsertBasicBlockInContext(jam->compilation->context, block_at(jam->sweep, jam->sweep->header),
                                         "");
}

static LLVMValueRef copy_of(struct jam *jam, unsigned vector, LLVMValueRef value)
{
    LLVMValueRef copy = hmget(jam->copies[vector], value);
    return copy ? copy : value;
}

static LLVMBasicBlockRef copy_of_block(struct jam *jam, unsigned vector, int node)
{
    return LLVMValueAsBasicBlock(copy_of(jam, vector, LLVMBasicBlockAsValue(block_at(jam->sweep, node))));
}

static LLVMValueRef emit_copy(struct jam *jam, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = jam->compilation->builder;
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    if (LLVMIsAPHINode(instruction))
        return LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}

/* One copy of the node for the vectors from `first` to before `end`. Its operands are still the originals. */
static void copy_node(struct jam *jam, int node, unsigned first, unsigned end)
{
    LLVMBasicBlockRef original = block_at(jam->sweep, node), block = add_block(jam);
    LLVMPositionBuilderAtEnd(jam->compilation->builder, block);
    for (unsigned vector = first; vector < end; vector++)
        hmput(jam->copies[vector], LLVMBasicBlockAsValue(original), LLVMBasicBlockAsValue(block));
    for_each_instruction (instruction, original) {
        bool differs = set_has(jam->sweep->varying, instruction) && !LLVMIsATerminatorInst(instruction);
        LLVMValueRef copy = NULL;
        for (unsigned vector = first; vector < end && instruction != jam->sweep->counter; vector++) {
            copy = differs || !copy ? emit_copy(jam, instruction) : copy;
            hmput(jam->copies[vector], instruction, copy);
        }
    }
}

static struct edge *edge_between(const struct jam *jam, int from, int to)
{
    for_each_item (edge, jam->edges)
        if (edge->from == from && edge->to == to)
            return edge;
    return NULL;
}

/* The vector's copy of a value, for code of its own before `place`. Shared code does not dominate that. */
static LLVMValueRef fetch(struct jam *jam, unsigned vector, LLVMValueRef value, LLVMValueRef place)
{
    struct compilation *compilation = jam->compilation;
    int node = LLVMIsAInstruction(value) ? node_of(&jam->sweep->graph, value) : NO_NODE;
    LLVMValueRef copy = copy_of(jam, vector, value);
    if (node == NO_NODE || !jam->sweep->is_shared[node])
        return copy;
    LLVMValueRef local = hmget(jam->locals[vector], value);
    if (!local) {
        position_before(compilation->builder, first_in_function(function_of(place)));
        local = LLVMBuildAlloca(compilation->builder, LLVMTypeOf(value), "");
        hmput(jam->locals[vector], value, local);
        position_before(compilation->builder, first_that_may_use(copy));
        LLVMBuildStore(compilation->builder, copy, local);
    }
    position_before(compilation->builder, place);
    return LLVMBuildLoad2(compilation->builder, LLVMTypeOf(value), local, "");
}

static void connect_phi(struct jam *jam, unsigned vector, int node, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        int source = node_of_block(&jam->sweep->graph, LLVMGetIncomingBlock(phi, i));
        const struct edge *edge = edge_between(jam, source, node);
        LLVMBasicBlockRef from = edge ? edge->arriving[vector] : copy_of_block(jam, vector, source);
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        value = jam->sweep->is_shared[node] ? copy_of(jam, vector, value)
                                            : fetch(jam, vector, value, LLVMGetBasicBlockTerminator(from));
        LLVMAddIncoming(copy_of(jam, vector, phi), &value, &from, 1);
    }
}

static void connect(struct jam *jam, unsigned vector, int node, LLVMValueRef instruction)
{
    LLVMValueRef copy = copy_of(jam, vector, instruction);
    if (instruction == jam->sweep->counter || (vector > 0 && copy == copy_of(jam, 0, instruction)))
        return;
    if (LLVMIsAPHINode(instruction)) {
        connect_phi(jam, vector, node, instruction);
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        LLVMSetOperand(copy, i,
                       jam->sweep->is_shared[node] ? copy_of(jam, vector, operand)
                                                   : fetch(jam, vector, operand, copy));
    }
}

/* Returns a phi that says which way the shared code was left. */
static LLVMValueRef emit_edges(struct jam *jam)
{
    struct compilation *compilation = jam->compilation;
    LLVMBuilderRef builder = compilation->builder;
    const struct sweep *sweep = jam->sweep;
    LLVMPositionBuilderAtEnd(builder, jam->finish[0]);
    LLVMValueRef way = LLVMBuildPhi(builder, compilation->i32, "");
    for_each_node (n, sweep) {
        for_each_item (next, sweep->graph.nodes[n].successors) {
            if (!sweep->is_shared[n] || sweep->is_shared[*next])
                continue;
            struct edge edge = {n, *next, .leaving = add_block(jam)};
            LLVMPositionBuilderAtEnd(builder, edge.leaving);
            LLVMBuildBr(builder, jam->finish[0]);
            LLVMAddIncoming(way, (LLVMValueRef[]){emit_i32(compilation, arrlen(jam->edges))}, &edge.leaving,
                            1);
            for (unsigned vector = 0; vector < jam->count; vector++) {
                LLVMPositionBuilderAtEnd(builder, edge.arriving[vector] = add_block(jam));
                LLVMBuildBr(builder, copy_of_block(jam, vector, *next));
            }
            arrput(jam->edges, edge);
        }
    }
    return way;
}

static void emit_finish(struct jam *jam, unsigned vector, LLVMValueRef way)
{
    LLVMBuilderRef builder = jam->compilation->builder;
    LLVMPositionBuilderAtEnd(builder, jam->finish[vector]);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a loop has a way out of its shared part */
    LLVMValueRef choice = LLVMBuildSwitch(builder, way, jam->edges[0].arriving[vector], arrlen(jam->edges));
    for (ptrdiff_t i = 1; i < arrlen(jam->edges); i++)
        LLVMAddCase(choice, emit_i32(jam->compilation, i), jam->edges[i].arriving[vector]);
    LLVMBasicBlockRef latch = copy_of_block(jam, vector, jam->sweep->latch);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(latch));
    LLVMPositionBuilderAtEnd(builder, latch);
    LLVMBuildBr(builder, jam->finish[vector + 1]);
}

static void share_branch(struct jam *jam, int node)
{
    LLVMBuilderRef builder = jam->compilation->builder;
    LLVMValueRef original = LLVMGetBasicBlockTerminator(block_at(jam->sweep, node)),
                 branch = copy_of(jam, 0, original);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        const struct edge *edge = edge_between(jam, node, jam->sweep->graph.nodes[node].successors[i]);
        if (edge)
            LLVMSetSuccessor(branch, i, edge->leaving);
    }
    if (!set_has(jam->sweep->varying, original))
        return;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch), agreed = split_block_before(branch);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(builder, block);
    LLVMValueRef differs = LLVMConstNull(LLVMTypeOf(LLVMGetCondition(branch)));
    for (unsigned vector = 1; vector < jam->count; vector++) {
        LLVMValueRef own = copy_of(jam, vector, LLVMGetCondition(original));
        differs = LLVMBuildOr(builder, differs, LLVMBuildXor(builder, own, LLVMGetCondition(branch), ""), "");
    }
    LLVMBuildCondBr(builder, differs, jam->give_up, agreed);
}

/* The new loop goes before the original, which takes the vectors that are left. */
static void emit_loop(struct jam *jam, LLVMBasicBlockRef head, LLVMValueRef first)
{
    struct compilation *compilation = jam->compilation;
    LLVMBuilderRef builder = compilation->builder;
    const struct sweep *sweep = jam->sweep;
    LLVMBasicBlockRef header = block_at(sweep, sweep->header), latch = block_at(sweep, sweep->latch);
    unsigned from_outside = LLVMGetIncomingBlock(sweep->counter, 0) == latch;
    LLVMBasicBlockRef before = LLVMGetIncomingBlock(sweep->counter, from_outside),
                      step = jam->finish[jam->count];

    LLVMPositionBuilderAtEnd(builder, head);
    LLVMValueRef next = LLVMBuildNSWAdd(builder, first, emit_i32(compilation, jam->count), "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntSLE, next, sweep->vectors, ""),
                    copy_of_block(jam, 0, sweep->header), jam->give_up);
    LLVMAddIncoming(first, (LLVMValueRef[]){LLVMGetIncomingValue(sweep->counter, from_outside), next},
                    (LLVMBasicBlockRef[]){before, step}, 2);
    replace_operand(LLVMGetBasicBlockTerminator(before), LLVMBasicBlockAsValue(header),
                    LLVMBasicBlockAsValue(head));

    LLVMBasicBlockRef exit = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(latch), 1);
    LLVMPositionBuilderAtEnd(builder, step);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntSLT, next, sweep->vectors, ""), head, exit);
    for_each_phi (phi, exit)
        LLVMAddIncoming(phi, (LLVMValueRef[]){incoming_value(phi, latch)}, &step, 1);

    LLVMPositionBuilderAtEnd(builder, jam->give_up);
    LLVMBuildBr(builder, header);
    LLVMSetOperand(sweep->counter, from_outside, first);
    redirect_phis(header, before, jam->give_up);
}

static void jam_sweep(struct compilation *compilation, const struct sweep *sweep, unsigned count)
{
    struct jam jam = {compilation, sweep, .count = count};
    LLVMBasicBlockRef head = add_block(&jam);
    jam.give_up = add_block(&jam);
    for (unsigned vector = 0; vector <= count; vector++)
        jam.finish[vector] = add_block(&jam);
    emit_before(compilation, sweep->counter);
    LLVMPositionBuilderAtEnd(compilation->builder, head);
    LLVMValueRef first = LLVMBuildPhi(compilation->builder, compilation->i32, "");
    for (unsigned vector = 0; vector < count; vector++)
        hmput(jam.copies[vector], sweep->counter,
              LLVMBuildNSWAdd(compilation->builder, first, emit_i32(compilation, vector), ""));
    LLVMValueRef placeholder = LLVMBuildUnreachable(compilation->builder);
    for_each_node (n, sweep)
        for (unsigned vector = 0; vector < (sweep->is_shared[n] ? 1 : count); vector++)
            copy_node(&jam, n, vector, sweep->is_shared[n] ? count : vector + 1);
    LLVMValueRef way = emit_edges(&jam);
    for (unsigned vector = 0; vector < count; vector++) {
        for_each_node (n, sweep)
            for_each_instruction (instruction, block_at(sweep, n))
                connect(&jam, vector, n, instruction);
        emit_finish(&jam, vector, way);
    }
    for_each_node (n, sweep)
        if (sweep->is_shared[n])
            share_branch(&jam, n);
    LLVMInstructionEraseFromParent(placeholder);
    emit_loop(&jam, head, first);
    for (unsigned vector = 0; vector < count; vector++) {
        hmfree(jam.copies[vector]);
        hmfree(jam.locals[vector]);
    }
    arrfree(jam.edges);
}

/* Returns the number of vectors that run at once. */
static unsigned interleave_sweep(struct compilation *compilation, LLVMValueRef step)
{
    if (!LLVMIsAPHINode(LLVMGetOperand(step, 0)))
        return 1;
    split_before_effects(LLVMGetOperand(step, 0));
    LLVMValueRef counter = LLVMGetOperand(step, 0); /* a split makes phis anew */
    struct sweep sweep = {graph_of(function_of(counter)), .counter = counter};
    sweep.header = node_of(&sweep.graph, counter);
    unsigned count = 1;
    if (is_plain_loop(&sweep)) {
        survey(&sweep);
        count = sweep.is_shared[sweep.header] ? vectors_to_interleave(compilation, &sweep) : 1;
    }
    if (count > 1)
        jam_sweep(compilation, &sweep, count);
    hmfree(sweep.varying);
    arrfree(sweep.is_shared);
    graph_free(&sweep.graph);
    return count;
}

void interleave_vectors(struct compilation *compilation, LLVMValueRef region)
{
    /* Each takes a look at the whole function. */
    enum { MOST_SWEEPS = 24 };
    LLVMValueRef *steps = NULL;
    for_each_instruction_in (instruction, region)
        if (metadata_of(instruction, NEXT_VECTOR))
            arrput(steps, instruction);
    unsigned most = 1;
    /* Backwards, as a sweep that is jammed leads to the next one by a second way. */
    for (ptrdiff_t i = arrlen(steps) - 1; arrlen(steps) <= MOST_SWEEPS && i >= 0; i--) {
        unsigned count = interleave_sweep(compilation, steps[i]);
        most = count > most ? count : most;
    }
    arrfree(steps);
    if (most == 1)
        return;
    fprintf(compilation->object.explanation_stream, "    %u vectors run at once, to hide latency\n", most);
    run_llvm_passes(compilation, region, "mem2reg,simplifycfg");
}
