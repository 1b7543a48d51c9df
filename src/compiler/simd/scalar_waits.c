/* Code that is not a region runs for one thread, and cannot park lanes. Wherever it may be waiting it calls
 * the runtime, which switches to another fiber or another block. */
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/simd/wait_loops.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/observers.h"

enum { TURNS_PER_POLL = 64, DEEP_RECURSION_BYTES = 16 << 10 };

/* Leaves the builder in a new block, which runs before the instruction if the condition holds. */
static void emit_if(struct compilation *compilation, LLVMValueRef condition, LLVMValueRef instruction)
{
    LLVMBasicBlockRef head = LLVMGetInstructionParent(instruction), then = split_block_before(instruction);
    LLVMBasicBlockRef after = split_block_before(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    LLVMPositionBuilderAtEnd(compilation->builder, head);
    LLVMBuildCondBr(compilation->builder, condition, then, after);
    emit_before(compilation, LLVMGetBasicBlockTerminator(then));
}

static void poll_now_and_then(struct compilation *compilation, const struct marked_edge *edge)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(edge->from);
    emit_at_start(compilation, function_of(branch));
    LLVMValueRef counter = LLVMBuildAlloca(builder, compilation->i32, "");
    LLVMBuildStore(builder, emit_i32(compilation, 0), counter);
    emit_on_edge(compilation, edge);
    LLVMValueRef turns = LLVMBuildAdd(builder, LLVMBuildLoad2(builder, compilation->i32, counter, ""),
                                      emit_i32(compilation, 1), "");
    LLVMBuildStore(builder, turns, counter);
    emit_if(compilation,
            LLVMBuildIsNull(builder,
                            LLVMBuildAnd(builder, turns, emit_i32(compilation, TURNS_PER_POLL - 1), ""), ""),
            branch);
    emit_call_to(compilation, primitive_name(PRIMITIVE_POLL), compilation->void_type, NO_VALUES);
}

static void poll_in_loops(struct compilation *compilation, LLVMValueRef function)
{
    struct marked_edge *edges = edges_of_wait_loops(compilation, function);
    for_each_item (edge, edges) {
        if (edge->is_back_edge && edge->loop.spins) {
            emit_on_edge(compilation, edge);
            emit_call_to(compilation, primitive_name(PRIMITIVE_YIELD), compilation->void_type, NO_VALUES);
        } else if (edge->is_back_edge) {
            poll_now_and_then(compilation, edge);
        }
    }
    arrfree(edges);
}

/* Recursion can wait as a loop can, but only by going ever deeper. */
static void poll_when_deep(struct compilation *compilation, LLVMValueRef function)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef first = first_in_function(function);
    for_each_instruction (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
            first = LLVMGetNextInstruction(instruction);
    emit_before(compilation, first);
    LLVMValueRef top =
        build_constant_call(builder, primitive_name(PRIMITIVE_STACK_TOP), compilation->pointer, NULL);
    LLVMValueRef here =
        emit_intrinsic(compilation, "llvm.addressofreturnaddress", compilation->pointer, NO_VALUES);
    LLVMValueRef is_deep =
        LLVMBuildICmp(builder, LLVMIntSGT, LLVMBuildPtrDiff2(builder, compilation->i8, top, here, ""),
                      emit_i64(compilation, DEEP_RECURSION_BYTES), "");
    emit_if(compilation, is_deep, first);
    emit_call_to(compilation, primitive_name(PRIMITIVE_POLL), compilation->void_type, NO_VALUES);
}

/* On a fiber, a poll lets the other lanes of the vector get as far. That keeps volatile accesses in step. */
static void poll_in_callee(struct compilation *compilation, LLVMValueRef function)
{
    for_each_instruction_in (instruction, function) {
        if (!is_public_volatile_access(instruction))
            continue;
        emit_before(compilation, instruction);
        emit_call_to(compilation, primitive_name(PRIMITIVE_POLL), compilation->void_type, NO_VALUES);
    }
    if (is_recursive(function) && function_reaches(function, may_observe_threads))
        poll_when_deep(compilation, function);
}

void add_polls_to_scalar_code(struct compilation *compilation)
{
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function) && !is_region(function))
            poll_in_loops(compilation, function);
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function) && !is_region(function) && function != compilation->root)
            poll_in_callee(compilation, function);
}
