/* Turns the module's variables into declarations. Other kernels, other threads and the host change them, so
 * the optimizer must not own them; but it should go on seeing each as an object of its own, until
 * bind_variables. */
#include <inttypes.h>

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

void detach_variables(struct compilation *compilation)
{
    for (ptrdiff_t i = 0; i < hmlen(compilation->variables); i++) {
        const struct device_variable *variable = &compilation->variables[i];
        char *name =
            format_text(DEVICE_VARIABLE_PREFIX "%" PRIu64 ".%s", variable->offset, name_of(variable->key));
        detach_variable(variable->key, name);
        free(name);
    }
    hmfree(compilation->variables);
    merge_dynamic_shared(compilation);
    detach_shared_variables(compilation, USER_SHARED_PREFIX);
}
