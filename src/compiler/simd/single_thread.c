/* Code that runs as it is, for one thread: a team's serial code, and functions that were not inlined.
 * Barriers and warp operations only get here in serial code, which has nobody to wait for. */
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"

enum { WORD_BYTES = 4 };

void return_instead_of_exiting(LLVMValueRef function)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(function));
    for_each_block (block, function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block), call = LLVMGetPreviousInstruction(end);
        if (!LLVMIsAUnreachableInst(end) || !calls_primitive(call, PRIMITIVE_EXIT_THREAD))
            continue;
        position_before(builder, call);
        LLVMBuildRetVoid(builder);
        LLVMInstructionEraseFromParent(call);
        LLVMInstructionEraseFromParent(end);
    }
    LLVMDisposeBuilder(builder);
}

static LLVMValueRef answer_query(const struct compilation *compilation, LLVMBuilderRef builder,
                                 LLVMValueRef query, LLVMValueRef index)
{
    if (calls_primitive(query, PRIMITIVE_THREAD_ID))
        return build_id_from_index(compilation, builder, index,
                                   (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(query, 0)));
    if (calls_primitive(query, PRIMITIVE_LANE))
        return LLVMBuildURem(builder, index, LLVMConstInt(LLVMTypeOf(index), compilation->warp_size, false),
                             "");
    return index;
}

static LLVMValueRef answer_alone(LLVMBuilderRef builder, LLVMValueRef operation)
{
    if (calls_primitive(operation, PRIMITIVE_SHUFFLE))
        return LLVMGetOperand(operation, 1);
    if (calls_primitive(operation, PRIMITIVE_BALLOT))
        return LLVMBuildZExt(builder, LLVMBuildIsNotNull(builder, LLVMGetOperand(operation, 1), ""),
                             LLVMTypeOf(operation), "");
    return LLVMConstInt(LLVMTypeOf(operation), 1, false);
}

/* These functions now read the frame. */
static void forget_memory_effects(LLVMModuleRef module)
{
    for_each_function (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        remove_attribute(function, LLVMAttributeFunctionIndex, "memory");
        for_each_use (use, function)
            if (LLVMIsACallInst(LLVMGetUser(use)))
                remove_attribute(LLVMGetUser(use), LLVMAttributeFunctionIndex, "memory");
    }
}

int64_t lower_single_thread_code(struct compilation *compilation, struct frame *frame)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(compilation->context);
    LLVMValueRef zero = LLVMConstNull(LLVMInt32TypeInContext(compilation->context));
    int64_t word = -1;
    for_each_function (function, compilation->module) {
        if (is_region(function))
            continue;
        for_each_instruction_in (instruction, function) {
            position_before(builder, instruction);
            if (is_barrier(instruction)) {
                LLVMInstructionEraseFromParent(instruction);
            } else if (is_warp_operation(instruction)) {
                replace_and_erase(instruction, answer_alone(builder, instruction));
            } else if (is_thread_query(instruction) && function == compilation->root) {
                replace_and_erase(instruction, zero);
            } else if (is_thread_query(instruction)) {
                word = word >= 0 ? word : (int64_t)frame_reserve(frame, WORD_BYTES, WORD_BYTES);
                LLVMValueRef index =
                    LLVMBuildLoad2(builder, LLVMTypeOf(zero), build_frame_address(builder, word), "");
                replace_and_erase(instruction, answer_query(compilation, builder, instruction, index));
            }
        }
    }
    if (word >= 0) {
        position_before(builder, first_in_function(compilation->root));
        LLVMBuildStore(builder, zero, build_frame_address(builder, word));
    }
    forget_memory_effects(compilation->module);
    LLVMDisposeBuilder(builder);
    return word;
}
