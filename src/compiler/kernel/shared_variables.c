/* Turns the block's shared variables into declarations. Other threads change them, so the optimizer must not
 * own them; but it should go on seeing each as an object of its own, until bind_variables. */
#include "compiler/ir/ir.h"
#include "compiler/passes.h"
#include "compiler/support/symbols.h"

/* All arrays of dynamic shared memory start at the same address. */
static void merge_dynamic_shared(struct compilation *compilation)
{
    LLVMValueRef merged = LLVMGetNamedGlobal(compilation->module, DYNAMIC_SHARED);
    if (!merged)
        merged = LLVMAddGlobalInAddressSpace(compilation->module, LLVMArrayType2(compilation->i8, 0),
                                             DYNAMIC_SHARED, SHARED_ADDRESS_SPACE);
    for_each_global (global, compilation->module) {
        if (global != merged && is_shared_variable(global) && LLVMIsDeclaration(global)) {
            LLVMReplaceAllUsesWith(global, merged);
            LLVMDeleteGlobal(global);
        }
    }
}

void detach_shared_memory(struct compilation *compilation)
{
    merge_dynamic_shared(compilation);
    detach_shared_variables(compilation, USER_SHARED_PREFIX);
}
