/* flang's helpers move a reduction's copy between lanes as its bytes, which for an array are only a
 * descriptor. Such reductions are combined in place. */
#include "compiler/module/reductions.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"

static bool is_number(LLVMTypeRef type)
{
    enum { COMPLEX_PARTS = 2 };
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMCountStructElementTypes(type) == COMPLEX_PARTS &&
               is_number(LLVMStructGetTypeAtIndex(type, 0)) && is_number(LLVMStructGetTypeAtIndex(type, 1));
    return LLVMGetTypeKind(type) != LLVMPointerTypeKind && LLVMGetTypeKind(type) != LLVMArrayTypeKind;
}

/* Takes the list, or a place in it. */
static bool lists_only_numbers(LLVMValueRef list)
{
    for_each_use (use, list) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) && !lists_only_numbers(user))
            return false;
        LLVMValueRef copy = LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : NULL;
        if (copy && !(LLVMIsAAllocaInst(copy) && is_number(LLVMGetAllocatedType(copy))))
            return false;
    }
    return true;
}

static void combine_calls(struct compilation *compilation, const char *name, unsigned list_operand)
{
    LLVMValueRef *calls = calls_named(compilation->module, name);
    for_each_item (call, calls)
        if (!lists_only_numbers(LLVMGetOperand(*call, list_operand)))
            combine_in_turns(compilation, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(*call)));
    arrfree(calls);
}

void combine_descriptors_in_place(struct compilation *compilation)
{
    combine_calls(compilation, "__kmpc_nvptx_parallel_reduce_nowait_v2", 2);
    combine_calls(compilation, "__kmpc_nvptx_teams_reduce_nowait_v2", 4);
    run_llvm_passes(compilation, NULL, "globaldce");
}
