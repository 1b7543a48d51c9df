/* Gives each device variable its offset in the memory that the runtime allocates for the module. */
#include <sys/param.h>

#include "abi/check.h"
#include "compiler/ir/ir.h"
#include "compiler/passes.h"
#include "compiler/support/symbols.h"

static bool holds_pointers(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind:
        return true;
    case LLVMArrayTypeKind:
    case LLVMVectorTypeKind:
        return holds_pointers(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            if (holds_pointers(LLVMStructGetTypeAtIndex(type, i)))
                return true;
        return false;
    default:
        return false;
    }
}

static bool is_in_initializer(LLVMValueRef constant)
{
    for_each_use (use, constant) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGlobalVariable(user) || (LLVMIsAConstant(user) && is_in_initializer(user)))
            return true;
    }
    return false;
}

/* A string literal, say, of which each kernel object can have its own copy. */
static bool is_plain_constant(LLVMValueRef global)
{
    return LLVMIsGlobalConstant(global) && LLVMGetUnnamedAddress(global) == LLVMGlobalUnnamedAddr &&
           !holds_pointers(LLVMGlobalGetValueType(global)) && !is_in_initializer(global);
}

void lay_out_variables(struct compilation *compilation)
{
    compilation->whole->globals_alignment = HEDDLE_MEMORY_ALIGNMENT;
    for_each_global (global, compilation->module) {
        if (LLVMIsDeclaration(global) || is_shared_variable(global) || is_plain_constant(global))
            continue;
        uint64_t alignment = LLVMPreferredAlignmentOfGlobal(compilation->layout, global);
        uint64_t end = compilation->request->check ? heddle_spaced_offset(compilation->whole->globals_bytes)
                                                   : compilation->whole->globals_bytes;
        struct device_variable variable = {
            global, roundup(end, alignment),
            LLVMABISizeOfType(compilation->layout, LLVMGlobalGetValueType(global))};
        hmputs(compilation->whole->variables, variable);
        compilation->whole->globals_bytes = variable.offset + MAX(variable.bytes, 1);
        compilation->whole->globals_alignment = MAX(compilation->whole->globals_alignment, alignment);
    }
}
