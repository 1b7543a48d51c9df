/* A buffer may be the host's own memory, which is seldom aligned as a float16 is, and x86's aligned moves
 * would fault on it. The unaligned ones cost nothing more. */
#include "compiler/passes.h"
#include "compiler/support/emit.h"

enum { SAFE_ALIGNMENT = 8 };

static void relax(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
        if (LLVMGetAlignment(instruction) > SAFE_ALIGNMENT)
            LLVMSetAlignment(instruction, SAFE_ALIGNMENT);
    } else if (LLVMIsACallInst(instruction)) {
        for (unsigned i = 1; i <= LLVMGetNumArgOperands(instruction); i++)
            if (!has_attribute(instruction, i, "byval"))
                remove_attribute(instruction, i, "align");
    }
}

void relax_alignment(struct compilation *compilation)
{
    if (!is_opencl(compilation))
        return;
    for_each_function (function, compilation->module) {
        for (unsigned i = 1; i <= LLVMCountParams(function); i++)
            if (!has_attribute(function, i, "byval"))
                remove_attribute(function, i, "align");
        for_each_instruction_in (instruction, function)
            relax(instruction);
    }
}
