#include "compiler/check/flows.h"

#include "compiler/check/hooks.h"

static void add_stored_values(function_set *values, LLVMValueRef address)
{
    for_each_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == address)
            set_add(values, LLVMGetOperand(user, 0));
        else if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user))
            add_stored_values(values, user);
    }
}

/* Adds all that the values are computed from, also through local variables. */
static function_set add_sources(function_set values)
{
    for (ptrdiff_t i = 0; i < hmlen(values); i++) {
        LLVMValueRef value = values[i].key;
        if (LLVMIsAAllocaInst(value) || is_call_to(value, "__kmpc_alloc_shared"))
            add_stored_values(&values, value);
        for (int j = 0; LLVMIsAInstruction(value) && j < LLVMGetNumOperands(value); j++)
            if (LLVMIsAInstruction(LLVMGetOperand(value, j)))
                set_add(&values, LLVMGetOperand(value, j));
    }
    return values;
}

/* It may be a result that goes out through a pointer. */
static bool stores_result(const struct compilation *compilation, LLVMValueRef instruction)
{
    if (!LLVMIsAStoreInst(instruction) || LLVMGetVolatile(instruction))
        return false;
    struct place place = place_of(compilation, LLVMGetOperand(instruction, 1));
    return place.has_known_offset && LLVMIsALoadInst(place.base);
}

function_set values_that_decide(const struct compilation *compilation, LLVMValueRef function)
{
    function_set values = NULL;
    for_each_instruction_in (instruction, function) {
        if (LLVMIsATerminatorInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
            (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
             !LLVMGetFirstUse(instruction) && !calls_prefix(instruction, "__kmpc_")))
            set_add(&values, instruction);
        else if (stores_result(compilation, instruction))
            set_add(&values, LLVMGetOperand(instruction, 0));
    }
    return add_sources(values);
}

function_set values_that_guess(LLVMValueRef function, function_set exchanging)
{
    function_set values = NULL;
    for_each_instruction_in (instruction, function)
        if (LLVMIsAAtomicCmpXchgInst(instruction) ||
            (callee_of(instruction) && set_has(exchanging, callee_of(instruction))))
            set_add(&values, instruction);
    return add_sources(values);
}
