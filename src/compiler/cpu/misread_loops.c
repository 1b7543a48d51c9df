/* Hides from LLVM 22's loop vectorizer what it would misread. It does not look through a freeze. The numbers
 * are those of LLVM's reports, under https://github.com/llvm/llvm-project/issues. */
#include "compiler/ir/graph.h"
#include "compiler/ir/ir.h"
#include "compiler/passes.h"

/* An index of this width wraps only in an array of billions. */
enum { WIDE_BITS = 32, MOST_STEPS = 6 };

static unsigned bits_of(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

static bool narrows(LLVMValueRef instruction)
{
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind)
        return false;
    if (LLVMIsAZExtInst(instruction) || LLVMIsASExtInst(instruction))
        return bits_of(LLVMGetOperand(instruction, 0)) < WIDE_BITS;
    if (!LLVMIsABinaryOperator(instruction) || !LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)))
        return false;
    if (bits_of(instruction) > 2 * WIDE_BITS)
        return true; /* the constant may not fit what follows */
    uint64_t constant = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 1));
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAnd:
    case LLVMURem:
        return constant < INT32_MAX;
    case LLVMAShr:
        return bits_of(instruction) < constant + WIDE_BITS;
    default:
        return false;
    }
}

/* Data is left alone, for the vectorizer to choose narrow lanes for. */
static bool is_data(const struct graph *graph, int loop, LLVMValueRef value, int steps)
{
    int node = LLVMIsAInstruction(value) ? node_of(graph, value) : NO_NODE;
    if (node == NO_NODE || !loop_contains(graph, loop, node))
        return false;
    if (LLVMIsALoadInst(value) || LLVMIsACmpInst(value))
        return true;
    if (steps == 0 || (!LLVMIsABinaryOperator(value) && !LLVMIsACastInst(value)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (is_data(graph, loop, LLVMGetOperand(value, i), steps - 1))
            return true;
    return false;
}

/* 215690: to treat `a[i % 4]` as contiguous, it tests at run time that the narrow counter does not wrap, but
 * leaves that test out if it has one for a wider counter. */
static bool is_narrow_counter(const struct graph *graph, int loop, LLVMValueRef instruction)
{
    return narrows(instruction) && !is_data(graph, loop, instruction, MOST_STEPS);
}

/* 186922: it misses that a load through one of two pointers may read what the same iteration has stored to a
 * fixed place. */
static bool chooses_pointer(const struct graph *graph, int node, LLVMValueRef instruction)
{
    return LLVMIsAPHINode(instruction) && !is_loop_header(graph, node) &&
           LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMPointerTypeKind;
}

/* 224024: it adds the negated step of a counter, and keeps the subtraction's promise not to wrap. */
static bool counts_down(LLVMValueRef instruction)
{
    return LLVMGetInstructionOpcode(instruction) == LLVMSub && LLVMIsAPHINode(LLVMGetOperand(instruction, 0));
}

static void hide_in_block(struct compilation *compilation, const struct graph *graph, int node)
{
    for_each_instruction (instruction, graph->nodes[node].block) {
        if ((is_narrow_counter(graph, graph->nodes[node].loop, instruction) &&
             !is_skipped(compilation, "hide_narrow_counters")) ||
            (chooses_pointer(graph, node, instruction) && !is_skipped(compilation, "hide_chosen_pointers"))) {
            freeze_result(compilation->builder, instruction);
        } else if (counts_down(instruction) && !is_skipped(compilation, "hide_countdowns")) {
            LLVMSetNUW(instruction, false);
            LLVMSetNSW(instruction, false);
        }
    }
}

void hide_misread_loops(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        if (LLVMIsDeclaration(function))
            continue;
        struct graph graph = graph_of(function);
        for (int node = 0; node < graph.count; node++)
            if (graph.nodes[node].loop != NO_NODE)
                hide_in_block(compilation, &graph, node);
        graph_free(&graph);
    }
}
