/* The lanes of a warp copy a volatile struct in step, one word after another. Both engines keep volatile
 * loads and stores in step, but would run a memcpy for one lane after another. */
#include <sys/param.h>

#include "compiler/passes.h"
#include "compiler/support/observers.h"
#include "compiler/support/transfers.h"

void expand_volatile_copies(struct compilation *compilation)
{
    /* The checker looks at a whole copy at once, and no other thread may run before it is made. */
    if (compilation->request->check && compilation->execution.engine != HEDDLE_ENGINE_SIMD)
        return;
    LLVMValueRef *copies = NULL;
    for_each_function (function, compilation->module)
        for_each_instruction_in (copy, function)
            if (LLVMIsAMemCpyInst(copy) && is_public_volatile_access(copy) &&
                LLVMIsAConstantInt(LLVMGetOperand(copy, 2)) && !LLVMIsNull(LLVMGetOperand(copy, 2)))
                arrput(copies, copy);
    for_each_item (copy, copies) {
        uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(*copy, 2));
        uint64_t alignment = MIN(alignment_of_operand(*copy, 0), alignment_of_operand(*copy, 1));
        expand_into_loop(compilation, *copy, MIN(MIN(alignment, bytes & -bytes), sizeof(uint64_t)));
    }
    arrfree(copies);
}
