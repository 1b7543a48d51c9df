/* A GPU's addresses in shared memory have 32 bits, so there an unsigned index that has wrapped below zero
 * goes backwards, as in `(tile + 1)[t - 1]` for thread 0. No true index comes near 2^31, so all can count as
 * signed. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

static bool is_shared(function_set *seen, LLVMValueRef pointer);

static bool are_all_shared(function_set *seen, LLVMValueRef choice, int first)
{
    for (int i = first; i < LLVMGetNumOperands(choice); i++)
        if (!is_shared(seen, LLVMGetOperand(choice, i)))
            return false;
    return true;
}

static bool is_always_given_shared(function_set *seen, LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter)
        index++;
    for_each_use (use, function)
        if (!is_callee(use) || !is_shared(seen, LLVMGetOperand(LLVMGetUser(use), index)))
            return false;
    return LLVMGetFirstUse(function);
}

static bool is_shared(function_set *seen, LLVMValueRef pointer)
{
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SHARED_ADDRESS_SPACE || set_has(*seen, pointer))
        return true;
    set_add(seen, pointer);
    LLVMOpcode opcode =
        LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : LLVMGetInstructionOpcode(pointer);
    if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast)
        return is_shared(seen, LLVMGetOperand(pointer, 0));
    if (opcode == LLVMPHI || opcode == LLVMSelect)
        return are_all_shared(seen, pointer, opcode == LLVMSelect);
    return LLVMIsAArgument(pointer) && is_always_given_shared(seen, pointer);
}

static void wrap_indices(struct compilation *compilation, LLVMValueRef element)
{
    for (int i = 1; i < LLVMGetNumOperands(element); i++) {
        LLVMValueRef index = LLVMGetOperand(element, i);
        if (!LLVMIsAZExtInst(index) || LLVMTypeOf(LLVMGetOperand(index, 0)) != compilation->i32)
            continue;
        function_set seen = NULL;
        if (is_shared(&seen, LLVMGetOperand(element, 0))) {
            emit_before(compilation, element);
            LLVMSetOperand(
                element, i,
                LLVMBuildSExt(compilation->builder, LLVMGetOperand(index, 0), LLVMTypeOf(index), ""));
            LLVMGEPSetNoWrapFlags(element, LLVMGEPFlagInBounds);
        }
        hmfree(seen);
    }
}

void wrap_shared_indices(struct compilation *compilation)
{
    if (!is_cuda_or_hip(compilation))
        return;
    for_each_function (function, compilation->module)
        for_each_instruction_in (instruction, function)
            if (LLVMIsAGetElementPtrInst(instruction))
                wrap_indices(compilation, instruction);
}
