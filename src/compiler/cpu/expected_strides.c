/* An innermost loop of scalar code whose strides have expected values gets a version for those, which LLVM
 * can vectorize. */
#include "compiler/ir/clone.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/expectations.h"

static bool is_in_loop(const struct graph *graph, int header, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && loop_contains(graph, header, node_of(graph, value));
}

/* Null unless the instruction multiplies something that changes by such a stride, which does not. */
static LLVMValueRef stride_in(const struct graph *graph, int header, LLVMValueRef instruction)
{
    for (int side = 0; side < 2 && LLVMGetInstructionOpcode(instruction) == LLVMMul; side++) {
        LLVMValueRef stride = LLVMGetOperand(instruction, side);
        if (expected_value(stride) && !is_in_loop(graph, header, LLVMGetOperand(stride, 0)) &&
            is_in_loop(graph, header, LLVMGetOperand(instruction, 1 - side)))
            return stride;
    }
    return NULL;
}

/* An array, which is empty unless the loop is of the right kind. */
static LLVMValueRef *products_in(const struct graph *graph, int header)
{
    LLVMValueRef *products = NULL;
    bool is_fit = true;
    for (int n = header; is_fit && n < graph->nodes[header].loop_end; n++) {
        for_each_instruction (instruction, graph->nodes[n].block) {
            is_fit &= graph->nodes[n].loop == header &&
                      LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVectorTypeKind;
            if (stride_in(graph, header, instruction))
                arrput(products, instruction);
        }
    }
    if (!is_fit)
        arrfree(products);
    return products;
}

/* The copy is the one for any strides. */
static void version(struct compilation *compilation, const struct graph *graph, int header,
                    LLVMValueRef *products)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMBasicBlockRef general = clone_loop(graph, header);
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(graph->nodes[graph->nodes[header].dominator].block);
    emit_before(compilation, entry);
    LLVMValueRef is_usual = LLVMConstAllOnes(LLVMInt1TypeInContext(compilation->context));
    for_each_item (product, products) {
        LLVMValueRef stride = stride_in(graph, header, *product);
        is_usual = LLVMBuildAnd(
            builder, is_usual,
            LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetOperand(stride, 0), expected_value(stride), ""), "");
        replace_operand(*product, stride, expected_value(stride));
    }
    /* The descriptor of an array that the loop does not reach may be undefined. */
    LLVMBuildCondBr(builder, LLVMBuildFreeze(builder, is_usual, ""), graph->nodes[header].block, general);
    LLVMInstructionEraseFromParent(entry);
}

void version_loops_for_strides(struct compilation *compilation)
{
    if (compilation->execution.engine != HEDDLE_ENGINE_SIMD)
        return;
    function_set functions = NULL;
    LLVMValueRef *calls = calls_named(compilation->module, EXPECTATION);
    for_each_item (call, calls)
        set_add(&functions, function_of(*call));
    arrfree(calls);
    for (ptrdiff_t i = 0; i < hmlen(functions); i++) {
        run_llvm_passes(compilation, functions[i].key, "loop-simplify,lcssa");
        struct graph graph = graph_of(functions[i].key);
        for (int n = 0; n < graph.count; n++) {
            LLVMValueRef *products = is_loop_header(&graph, n) ? products_in(&graph, n) : NULL;
            if (products)
                version(compilation, &graph, n, products);
            arrfree(products);
        }
        graph_free(&graph);
    }
    hmfree(functions);
}
