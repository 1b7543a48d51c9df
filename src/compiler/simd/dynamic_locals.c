/* alloca and variable-length arrays in a region. The frame is laid out at compile time, so these come from a
 * stack that the runtime keeps for each thread. A variable of the thread says how much of it is in use. */
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { LEAST_ALIGNMENT = 16 };

static const char too_large[] =
    "a thread's variable-length arrays and alloca take more than 1 MiB. Make them smaller, or use malloc.";

_Static_assert(HEDDLE_THREAD_STACK_BYTES == 1 << 20, "the message names the limit");

static LLVMValueRef emit_stack_top(struct compilation *compilation)
{
    LLVMValueRef thread = build_constant_call(compilation->builder, primitive_name(PRIMITIVE_THREAD_INDEX),
                                              compilation->i32, NULL);
    return emit_call_to(compilation, primitive_name(PRIMITIVE_THREAD_STACK), compilation->pointer,
                        VALUES(thread));
}

static LLVMValueRef emit_is_over_limit(struct compilation *compilation, LLVMValueRef bytes)
{
    return LLVMBuildICmp(compilation->builder, LLVMIntUGT, bytes,
                         emit_i64(compilation, HEDDLE_THREAD_STACK_BYTES), "");
}

static void fail_if(struct compilation *compilation, LLVMValueRef condition, LLVMValueRef before)
{
    LLVMBasicBlockRef head = LLVMGetInstructionParent(before), tail = split_block_before(before);
    LLVMBasicBlockRef failure = LLVMAppendBasicBlockInContext(compilation->context, function_of(before), "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    LLVMPositionBuilderAtEnd(compilation->builder, head);
    LLVMBuildCondBr(compilation->builder, condition, failure, tail);
    LLVMPositionBuilderAtEnd(compilation->builder, failure);
    emit_failure(compilation, too_large);
    LLVMBuildUnreachable(compilation->builder);
}

static void take_from_stack(struct compilation *compilation, LLVMValueRef local, LLVMValueRef used)
{
    LLVMBuilderRef builder = compilation->builder;
    uint64_t alignment = MAX(LLVMGetAlignment(local), LEAST_ALIGNMENT);
    uint64_t element = LLVMABISizeOfType(compilation->layout, LLVMGetAllocatedType(local));
    emit_before(compilation, local);
    LLVMValueRef count = LLVMBuildIntCast2(builder, LLVMGetOperand(local, 0), compilation->i64, false, "");
    LLVMValueRef bytes =
        LLVMBuildAdd(builder, LLVMBuildMul(builder, count, emit_i64(compilation, element), ""),
                     emit_i64(compilation, alignment - 1), "");
    LLVMValueRef total =
        LLVMBuildAdd(builder, LLVMBuildLoad2(builder, compilation->i64, used, ""), bytes, "");
    LLVMBuildStore(builder, total, used);
    /* A huge count may have wrapped round. */
    fail_if(compilation,
            LLVMBuildOr(builder, emit_is_over_limit(compilation, count),
                        emit_is_over_limit(compilation, total), ""),
            local);

    emit_before(compilation, local);
    LLVMValueRef top = LLVMBuildPtrToInt(builder, emit_stack_top(compilation), compilation->i64, "");
    LLVMValueRef highest = LLVMBuildAdd(builder, LLVMBuildSub(builder, top, total, ""),
                                        emit_i64(compilation, alignment - 1), "");
    LLVMValueRef start = LLVMBuildAnd(builder, highest, emit_i64(compilation, -alignment), "");
    replace_and_erase(local, LLVMBuildIntToPtr(builder, start, LLVMTypeOf(local), ""));
}

static bool concerns_dynamic_locals(LLVMValueRef instruction)
{
    return is_dynamic_local(instruction) || calls_prefix(instruction, "llvm.stacksave") ||
           calls_prefix(instruction, "llvm.stackrestore");
}

static void lower_instruction(struct compilation *compilation, LLVMValueRef instruction, LLVMValueRef used)
{
    LLVMBuilderRef builder = compilation->builder;
    emit_before(compilation, instruction);
    if (LLVMIsAAllocaInst(instruction)) {
        take_from_stack(compilation, instruction, used);
    } else if (calls_prefix(instruction, "llvm.stacksave")) {
        replace_and_erase(instruction,
                          LLVMBuildIntToPtr(builder, LLVMBuildLoad2(builder, compilation->i64, used, ""),
                                            LLVMTypeOf(instruction), ""));
    } else {
        LLVMBuildStore(
            builder, LLVMBuildPtrToInt(builder, LLVMGetOperand(instruction, 0), compilation->i64, ""), used);
        LLVMInstructionEraseFromParent(instruction);
    }
}

static bool lower_in_region(struct compilation *compilation, LLVMValueRef region)
{
    LLVMValueRef *found = NULL;
    for_each_instruction_in (instruction, region)
        if (concerns_dynamic_locals(instruction))
            arrput(found, instruction);
    if (!found)
        return false;
    for_each_instruction_in (instruction, region)
        if (calls_prefix(instruction, "llvm.lifetime.") && is_dynamic_local(LLVMGetOperand(instruction, 0)))
            LLVMInstructionEraseFromParent(instruction);
    emit_at_start(compilation, region);
    LLVMValueRef used = LLVMBuildAlloca(compilation->builder, compilation->i64, "");
    LLVMBuildStore(compilation->builder, emit_i64(compilation, 0), used);
    for_each_item (instruction, found)
        lower_instruction(compilation, *instruction, used);
    arrfree(found);
    run_llvm_passes(compilation, region, "mem2reg");
    return true;
}

void lower_dynamic_locals(struct compilation *compilation)
{
    bool has_stacks = false;
    for_each_function (function, compilation->module)
        if (is_region(function))
            has_stacks |= lower_in_region(compilation, function);
    LLVMValueRef *queries =
        has_stacks ? calls_named(compilation->module, primitive_name(PRIMITIVE_THREAD_STACK_TOP)) : NULL;
    for_each_item (query, queries) {
        emit_before(compilation, *query);
        replace_and_erase(*query, emit_stack_top(compilation));
    }
    arrfree(queries);
}
