/* Splits a loop into runs in which the quotients of its counter stay the same. `collapse` makes such loops,
 * and so do programs that take a flat index apart:
 *
 *     for (i = 0; i < n; i++) use(i / w, i % w);
 *
 * becomes
 *
 *     for (i = 0; i < n;) {
 *         q = i / w, r = i % w, left = w - r;
 *         do use(q, r++); while (++i < n && --left);
 *     }
 *
 * The inner loop is split again if it has another division. In the end its addresses are contiguous, and LLVM
 * can vectorize it. */
#include "compiler/ir/graph.h"
#include "compiler/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/emit.h"

/* A smaller constant gives runs too short to pay for, and its division is only a product. */
enum { LEAST_CONSTANT_DIVISOR = 16 };
enum { MOST_LEVELS = 6 };

/* From one turn of a run to the next. */
enum change { CHANGES_FREELY, STAYS, RISES_BY_ONE };

struct split {
    struct compilation *compilation;
    const struct graph *graph;
    int header;
    LLVMBasicBlockRef entry, latch, run_start;
    struct {
        LLVMValueRef key;
        enum change value;
    } *changes; /* of the header's instructions */
    struct {
        LLVMValueRef key, value;
    } *firsts;               /* their values in a run's first turn */
    LLVMValueRef *divisions; /* an array: the quotients and remainders of one pair, whose dividend rises */
};

static enum change change_of(struct split *split, LLVMValueRef value)
{
    int node = LLVMIsAInstruction(value) ? node_of(split->graph, value) : NO_NODE;
    return loop_contains(split->graph, split->header, node) ? hmget(split->changes, value) : STAYS;
}

static bool is_counter(const struct split *split, LLVMValueRef phi)
{
    LLVMValueRef next = incoming_value(phi, split->latch);
    return LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi &&
           LLVMGetOperand(next, 1) == LLVMConstInt(LLVMTypeOf(phi), 1, false);
}

static bool is_remainder(LLVMValueRef division)
{
    return LLVMGetInstructionOpcode(division) == LLVMSRem || LLVMGetInstructionOpcode(division) == LLVMURem;
}

static bool is_small_constant(LLVMValueRef divisor)
{
    return LLVMIsAConstantInt(divisor) && LLVMConstIntGetSExtValue(divisor) < LEAST_CONSTANT_DIVISOR;
}

static bool have_same_operands(LLVMValueRef a, LLVMValueRef b)
{
    return LLVMGetOperand(a, 0) == LLVMGetOperand(b, 0) && LLVMGetOperand(a, 1) == LLVMGetOperand(b, 1);
}

static enum change classify(struct split *split, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) > 64)
        return CHANGES_FREELY;
    if (LLVMIsAPHINode(instruction))
        return is_counter(split, instruction) ? RISES_BY_ONE : CHANGES_FREELY;
    bool is_binary = LLVMIsABinaryOperator(instruction);
    if (!is_binary && !LLVMIsACastInst(instruction) && !LLVMIsAFreezeInst(instruction))
        return CHANGES_FREELY;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    enum change left = change_of(split, LLVMGetOperand(instruction, 0));
    enum change right = is_binary ? change_of(split, LLVMGetOperand(instruction, 1)) : STAYS;
    if (left == STAYS && (right == STAYS || opcode == LLVMAdd))
        return right;
    if (left != RISES_BY_ONE || right != STAYS)
        return CHANGES_FREELY;
    if (is_division(instruction) && !is_small_constant(LLVMGetOperand(instruction, 1)) &&
        (!split->divisions || have_same_operands(instruction, split->divisions[0]))) {
        arrput(split->divisions, instruction);
        return is_remainder(instruction) ? RISES_BY_ONE : STAYS;
    }
    bool keeps_step = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMTrunc || opcode == LLVMFreeze;
    return keeps_step ? RISES_BY_ONE : CHANGES_FREELY;
}

/* Emits it at the start of the run. */
static LLVMValueRef first_value(struct split *split, LLVMValueRef value)
{
    if (hmgeti(split->changes, value) < 0)
        return value;
    if (hmgeti(split->firsts, value) < 0) {
        LLVMValueRef copy = LLVMInstructionClone(value);
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            LLVMSetOperand(copy, i, first_value(split, LLVMGetOperand(value, i)));
        LLVMInsertIntoBuilder(split->compilation->builder, copy);
        hmput(split->firsts, value, copy);
    }
    return hmget(split->firsts, value);
}

/* The turns until the quotient changes or the dividend overflows. One, unless both operands are positive. */
static LLVMValueRef emit_steady_turns(struct split *split, LLVMValueRef division)
{
    struct compilation *compilation = split->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef x = first_value(split, LLVMGetOperand(division, 0));
    LLVMValueRef d = first_value(split, LLVMGetOperand(division, 1));
    LLVMValueRef zero = LLVMConstNull(type), result = first_value(split, division);
    LLVMValueRef rest =
        is_remainder(division) ? result : LLVMBuildSub(builder, x, LLVMBuildMul(builder, result, d, ""), "");
    LLVMValueRef sign = LLVMConstInt(type, UINT64_C(1) << (LLVMGetIntTypeWidth(type) - 1), false);
    LLVMValueRef turns =
        emit_intrinsic(compilation, "llvm.umin", type,
                       VALUES(LLVMBuildSub(builder, d, rest, ""), LLVMBuildSub(builder, sign, x, "")));
    LLVMValueRef is_plain = LLVMBuildICmp(builder, LLVMIntSGE, LLVMBuildOr(builder, x, d, ""), zero, "");
    turns = LLVMBuildFreeze(builder, LLVMBuildSelect(builder, is_plain, turns, zero, ""), "");
    turns = emit_intrinsic(compilation, "llvm.umax", type, VALUES(turns, LLVMConstInt(type, 1, false)));
    return LLVMBuildZExt(builder, turns, compilation->i64, "");
}

/* The header's phis get their first values from phis at the start of the run. */
static void open_run(struct split *split, LLVMBasicBlockRef run_end)
{
    LLVMBuilderRef builder = split->compilation->builder;
    LLVMBasicBlockRef header = split->graph->nodes[split->header].block;
    LLVMPositionBuilderAtEnd(builder, split->run_start);
    for_each_phi (phi, header) {
        LLVMValueRef outer = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
        LLVMValueRef values[] = {incoming_value(phi, split->entry), incoming_value(phi, split->latch)};
        LLVMAddIncoming(outer, values, (LLVMBasicBlockRef[]){split->entry, run_end}, 2);
        LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 1) == split->entry, outer);
        hmput(split->firsts, phi, outer);
    }
}

static void replace_divisions(struct split *split, LLVMValueRef turn)
{
    LLVMBuilderRef builder = split->compilation->builder;
    for_each_item (division, split->divisions) {
        LLVMValueRef value = hmget(split->firsts, *division);
        emit_before(split->compilation, *division);
        if (is_remainder(*division))
            value = LLVMBuildNSWAdd(builder, value, LLVMBuildTrunc(builder, turn, LLVMTypeOf(value), ""), "");
        replace_and_erase(*division, value);
    }
}

static void split_into_runs(struct split *split)
{
    struct compilation *compilation = split->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMBasicBlockRef header = split->graph->nodes[split->header].block;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(split->latch), test = LLVMGetCondition(branch);
    bool repeats_if_true = LLVMGetSuccessor(branch, 0) == header;
    LLVMBasicBlockRef exit = LLVMGetSuccessor(branch, repeats_if_true);
    LLVMBasicBlockRef run_end = LLVMInsertBasicBlockInContext(compilation->context, exit, "");
    split->run_start = LLVMInsertBasicBlockInContext(compilation->context, header, "");

    emit_before(compilation, split->divisions[0]);
    open_run(split, run_end);
    for_each_item (division, split->divisions)
        first_value(split, *division);
    LLVMValueRef length = emit_steady_turns(split, split->divisions[0]);
    LLVMBuildBr(builder, header);
    replace_operand(LLVMGetBasicBlockTerminator(split->entry), LLVMBasicBlockAsValue(header),
                    LLVMBasicBlockAsValue(split->run_start));

    emit_before(compilation, LLVMGetFirstInstruction(header));
    LLVMValueRef turn = LLVMBuildPhi(builder, compilation->i64, "");
    emit_before(compilation, branch);
    LLVMValueRef next = LLVMBuildNUWAdd(builder, turn, emit_i64(compilation, 1), "");
    LLVMAddIncoming(turn, (LLVMValueRef[]){emit_i64(compilation, 0), next},
                    (LLVMBasicBlockRef[]){split->entry, split->latch}, 2);
    LLVMValueRef at_end = LLVMBuildICmp(builder, repeats_if_true ? LLVMIntNE : LLVMIntEQ, next, length, "");
    LLVMSetCondition(branch, LLVMBuildBinOp(builder, repeats_if_true ? LLVMAnd : LLVMOr, test, at_end, ""));
    LLVMSetSuccessor(branch, repeats_if_true, run_end);
    LLVMPositionBuilderAtEnd(builder, run_end);
    LLVMBuildCondBr(builder, test, repeats_if_true ? split->run_start : exit,
                    repeats_if_true ? exit : split->run_start);

    replace_divisions(split, turn);
    redirect_phis(header, split->entry, split->run_start);
    redirect_phis(exit, split->latch, run_end);
}

/* It has one way in, and one way back, which is also a way out. */
static bool find_edges(struct split *split)
{
    const struct node *nodes = split->graph->nodes;
    const int *sources = nodes[split->header].predecessors;
    if (arrlen(sources) != 2)
        return false;
    bool is_latch_first = loop_contains(split->graph, split->header, sources[0]);
    const struct node *latch = &nodes[sources[!is_latch_first]];
    split->entry = nodes[sources[is_latch_first]].block;
    split->latch = latch->block;
    return LLVMIsABranchInst(LLVMGetBasicBlockTerminator(latch->block)) && arrlen(latch->successors) == 2 &&
           !loop_contains(split->graph, split->header,
                          latch->successors[latch->successors[0] == split->header]);
}

/* Only divisions that every turn begins with may move out of it. */
static bool try_to_split(struct compilation *compilation, const struct graph *graph, int header)
{
    struct split split = {compilation, graph, .header = header};
    if (!find_edges(&split))
        return false;
    for_each_instruction (instruction, graph->nodes[header].block) {
        if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction))
            break;
        enum change change = classify(&split, instruction);
        hmput(split.changes, instruction, change);
    }
    bool splits = split.divisions;
    if (splits)
        split_into_runs(&split);
    hmfree(split.changes);
    hmfree(split.firsts);
    arrfree(split.divisions);
    return splits;
}

/* Returns whether it split any. */
static bool split_loops_of(struct compilation *compilation, LLVMValueRef function)
{
    struct graph graph = graph_of(function);
    LLVMBasicBlockRef *headers = NULL;
    for (int n = 0; n < graph.count; n++)
        if (is_loop_header(&graph, n))
            arrput(headers, graph.nodes[n].block);
    bool has_split = false;
    for_each_item (header, headers) {
        for (int depth = 0;
             depth < MOST_LEVELS && try_to_split(compilation, &graph, node_of_block(&graph, *header));
             depth++) {
            has_split = true;
            graph_free(&graph);
            graph = graph_of(function);
        }
    }
    arrfree(headers);
    graph_free(&graph);
    return has_split;
}

void steady_quotients(struct compilation *compilation)
{
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function) && split_loops_of(compilation, function))
            run_llvm_passes(
                compilation, function,
                "early-cse,instcombine<no-verify-fixpoint>,loop-mssa(licm),loop(indvars),simplifycfg");
}
