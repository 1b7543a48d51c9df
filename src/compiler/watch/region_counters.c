/* clang's counters for llvm-cov are wrong in OpenMP regions. It makes a function of each part of a combined
 * construct, and all of them count for the same lines. In that of a loop, the counter of the body goes up at
 * the entry, and one that no line shows goes up for each iteration. */
#include "compiler/watch/region_counters.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/ir/graph.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { INCREMENT_INDEX = 3, INCREMENT_COUNT = 2, UNSHOWN = 0, OF_BODY = 1 };

static bool is_increment(LLVMValueRef instruction)
{
    return calls_prefix(instruction, "llvm.instrprof.increment");
}

static uint64_t number_in(LLVMValueRef increment, unsigned operand)
{
    return LLVMConstIntGetZExtValue(LLVMGetOperand(increment, operand));
}

static LLVMValueRef first_increment(LLVMValueRef function, uint64_t index)
{
    for_each_instruction_in (call, function)
        if (is_increment(call) && number_in(call, INCREMENT_INDEX) == index)
            return call;
    return NULL;
}

static bool is_region_with_lines(LLVMValueRef value)
{
    return LLVMIsAFunction(value) && LLVMGetSubprogram(value) &&
           (strstr(name_of(value), "omp_outlined") || starts_with(name_of(value), "__omp_offloading_"));
}

static bool has_inner_part(LLVMValueRef function)
{
    for_each_instruction_in (call, function) {
        for (int i = 0; LLVMIsACallInst(call) && i < LLVMGetNumOperands(call); i++) {
            LLVMValueRef inner = LLVMGetOperand(call, i);
            if (inner != function && is_region_with_lines(inner) &&
                LLVMGetDebugLocLine(inner) == LLVMGetDebugLocLine(function))
                return true;
        }
    }
    return false;
}

/* The last one that is in a loop. Null if there is none. */
static LLVMValueRef increment_of_iterations(LLVMValueRef function)
{
    struct graph graph = graph_of(function);
    LLVMValueRef found = NULL;
    for_each_instruction_in (call, function) {
        int node = is_increment(call) && number_in(call, INCREMENT_INDEX) == UNSHOWN ? node_of(&graph, call)
                                                                                     : NO_NODE;
        if (node != NO_NODE && graph.nodes[node].loop != NO_NODE)
            found = call;
    }
    graph_free(&graph);
    return found;
}

/* Nothing counts for the inner loops of a collapsed nest, whose counters come next. */
static void count_iterations(struct compilation *compilation, LLVMValueRef function)
{
    LLVMValueRef entry = first_increment(function, OF_BODY), iteration = increment_of_iterations(function);
    if (!entry || !iteration || LLVMGetInstructionParent(entry) != LLVMGetEntryBasicBlock(function))
        return;
    LLVMSetOperand(entry, INCREMENT_INDEX, emit_i32(compilation, UNSHOWN));
    emit_before(compilation, iteration);
    for (uint64_t index = OF_BODY;
         index < number_in(entry, INCREMENT_COUNT) && !first_increment(function, index); index++) {
        LLVMValueRef copy = LLVMInstructionClone(iteration);
        LLVMSetOperand(copy, INCREMENT_INDEX, emit_i32(compilation, index));
        LLVMInsertIntoBuilder(compilation->builder, copy);
    }
}

/* Without any increment, the function's name would be missing from the program. */
static void count_nothing(struct compilation *compilation, LLVMValueRef increment)
{
    LLVMValueRef *arguments = arguments_of(increment);
    arrsetlen(arguments, INCREMENT_INDEX + 1);
    arrput(arguments, emit_i64(compilation, 0));
    emit_before(compilation, increment);
    emit_call_to(compilation, "llvm.instrprof.increment.step", compilation->void_type, arguments,
                 arrlen(arguments));
    arrfree(arguments);
    LLVMInstructionEraseFromParent(increment);
}

void repair_region_counters(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        if (!is_region_with_lines(function))
            continue;
        if (!has_inner_part(function)) {
            count_iterations(compilation, function);
            continue;
        }
        for_each_instruction_in (call, function)
            if (is_increment(call))
                count_nothing(compilation, call);
    }
}
