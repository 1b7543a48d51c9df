/* A kernel that launches another gets, in place of its address, what the host needs to find it and to read
 * its arguments. abi/child_launch.h has the form. */
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/emit.h"

static unsigned alignment_of(struct compilation *compilation, LLVMValueRef kernel, unsigned parameter)
{
    LLVMTypeRef object = type_passed_by_value(kernel, parameter);
    LLVMAttributeRef stated = LLVMGetEnumAttributeAtIndex(kernel, parameter + 1, attribute_kind("align"));
    if (object && stated)
        return (unsigned)LLVMGetEnumAttributeValue(stated);
    return LLVMABIAlignmentOfType(compilation->layout,
                                  object ? object : LLVMTypeOf(LLVMGetParam(kernel, parameter)));
}

static LLVMValueRef describe(struct compilation *compilation, LLVMValueRef kernel)
{
    size_t name_bytes = strlen(name_of(kernel)) + 1, bytes = name_bytes + LLVMCountParams(kernel);
    char *text = memcpy(zeroed_array((ptrdiff_t)bytes, 1), name_of(kernel), name_bytes);
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        text[name_bytes + i] = (char)__builtin_ctz(alignment_of(compilation, kernel, i));
    LLVMValueRef content = LLVMConstStringInContext2(compilation->context, text, bytes, true);
    LLVMValueRef description = LLVMAddGlobal(compilation->module, LLVMTypeOf(content), "child");
    LLVMSetInitializer(description, content);
    LLVMSetGlobalConstant(description, true);
    LLVMSetLinkage(description, LLVMPrivateLinkage);
    arrfree(text);
    return description;
}

void describe_child_kernels(struct compilation *compilation)
{
    if (!LLVMGetNamedFunction(compilation->module, "cudaLaunchDevice"))
        return;
    for_each_function (kernel, compilation->module)
        if (LLVMGetFunctionCallConv(kernel) == LLVMPTXKernelCallConv && !LLVMIsDeclaration(kernel) &&
            LLVMGetFirstUse(kernel))
            LLVMReplaceAllUsesWith(kernel, describe(compilation, kernel));
}
