/* An engine's private memory has a fixed alignment. A variable that asks for more gets room to spare, and
 * lies wherever in that room its alignment is met. */
#include "compiler/passes.h"
#include "compiler/support/emit.h"

/* Only a whole variable may have its lifetime marked. */
static void forget_lifetime(LLVMValueRef local)
{
    LLVMValueRef *users = users_of(local);
    for_each_item (user, users)
        if (callee_of(*user) && starts_with(name_of(callee_of(*user)), "llvm.lifetime."))
            LLVMInstructionEraseFromParent(*user);
    arrfree(users);
}

static void realign(struct compilation *compilation, LLVMValueRef local)
{
    LLVMBuilderRef builder = compilation->builder;
    uint64_t alignment = LLVMGetAlignment(local);
    uint64_t bytes = LLVMABISizeOfType(compilation->layout, LLVMGetAllocatedType(local)) *
                     LLVMConstIntGetZExtValue(LLVMGetOperand(local, 0));
    forget_lifetime(local);
    emit_at_start(compilation, function_of(local));
    LLVMValueRef room =
        emit_local(compilation, bytes + alignment - HEDDLE_MEMORY_ALIGNMENT, HEDDLE_MEMORY_ALIGNMENT);
    LLVMValueRef below = LLVMBuildNeg(builder, LLVMBuildPtrToInt(builder, room, compilation->i64, ""), "");
    LLVMValueRef gap = LLVMBuildAnd(builder, below, emit_i64(compilation, alignment - 1), "");
    replace_and_erase(local, LLVMBuildGEP2(builder, compilation->i8, room, &gap, 1, ""));
}

void realign_locals(struct compilation *compilation)
{
    LLVMValueRef *locals = NULL;
    for_each_function (function, compilation->module)
        for_each_instruction_in (local, function)
            if (LLVMIsAAllocaInst(local) && LLVMGetAlignment(local) > HEDDLE_MEMORY_ALIGNMENT &&
                LLVMIsAConstantInt(LLVMGetOperand(local, 0)))
                arrput(locals, local);
    for_each_item (local, locals)
        realign(compilation, *local);
    arrfree(locals);
}
