/* clang marks every access of a `simd` loop as independent of other iterations, also those of a private
 * variable that stays in memory, such as an array. LLVM 22's loop vectorizer believes it, and lets all lanes
 * share that one variable (https://github.com/llvm/llvm-project/issues/179272). With one access unmarked, the
 * vectorizer examines the loop's dependences itself. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"

static bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

static bool may_allocate(LLVMValueRef instruction)
{
    return LLVMIsAAllocaInst(instruction) ||
           (is_pointer(instruction) && LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction));
}

static void unmark_in(LLVMValueRef function)
{
    function_set addresses = NULL;
    for_each_instruction_in (instruction, function)
        if (may_allocate(instruction))
            set_add(&addresses, instruction);
    for (ptrdiff_t i = 0; i < hmlen(addresses); i++) {
        for_each_use (use, addresses[i].key) {
            LLVMValueRef user = LLVMGetUser(use);
            if (is_pointer(user))
                set_add(&addresses, user);
            else if (LLVMIsAStoreInst(user) || LLVMIsAMemIntrinsic(user))
                set_metadata(user, ACCESS_GROUP, NULL);
        }
    }
    hmfree(addresses);
}

void unmark_private_stores(struct compilation *compilation)
{
    for_each_function (function, compilation->module)
        unmark_in(function);
}
