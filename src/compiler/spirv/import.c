#include "compiler/spirv/import.h"

#include <llvm-c/Analysis.h>
#include <string.h>

#include "compiler/kernel/libraries.h"
#include "compiler/spirv/names.h"
#include "compiler/spirv/spaces.h"
#include "compiler/spirv/translator.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

static void verify(const struct compilation *compilation)
{
    char *problem;
    if (LLVMVerifyModule(compilation->module, LLVMReturnStatusAction, &problem))
        compiler_fail("the SPIR-V is damaged (%.*s).", (int)strcspn(problem, "\n"), problem);
    LLVMDisposeMessage(problem);
}

/* Types have the same layout on both. */
static void take_target(struct compilation *compilation)
{
    if (!starts_with(LLVMGetTarget(compilation->module), "spir64"))
        compiler_fail("the SPIR-V is not for OpenCL with addresses of 64 bits.");
    LLVMModuleRef library = open_library(compilation, LIBRARY_OPENCL);
    LLVMSetTarget(compilation->module, LLVMGetTarget(library));
    LLVMSetDataLayout(compilation->module, LLVMGetDataLayoutStr(library));
    LLVMDisposeModule(library);
    set_number(compilation->module, LANGUAGE_METADATA, HEDDLE_LANGUAGE_OPENCL);
}

/* As C does for a variadic function, which here is printf. */
static void promote_arguments(struct compilation *compilation, LLVMValueRef call)
{
    emit_before(compilation, call);
    for (unsigned i = LLVMCountParamTypes(LLVMGetCalledFunctionType(call)); i < LLVMGetNumArgOperands(call);
         i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(argument));
        if (kind == LLVMFloatTypeKind || kind == LLVMHalfTypeKind)
            LLVMSetOperand(call, i,
                           LLVMBuildFPExt(compilation->builder, argument,
                                          LLVMDoubleTypeInContext(compilation->context), ""));
        else if (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(LLVMTypeOf(argument)) < 32)
            LLVMSetOperand(call, i, LLVMBuildZExt(compilation->builder, argument, compilation->i32, ""));
    }
}

/* SPIR-V does not say which functions wait for other work-items. */
static void adopt(struct compilation *compilation, LLVMValueRef function)
{
    bool is_kernel = LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
    LLVMSetFunctionCallConv(function, is_kernel ? LLVMPTXKernelCallConv : LLVMCCallConv);
    if (!starts_with(name_of(function), "llvm."))
        add_attribute(function, FUNCTION_ITSELF, "convergent", 0);
    /* Or else the linker would drop it before it has seen the part that calls it. */
    if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
        LLVMSetLinkage(function, LLVMWeakODRLinkage);
    for_each_instruction_in (instruction, function) {
        if (!LLVMIsACallInst(instruction))
            continue;
        LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
        promote_arguments(compilation, instruction);
    }
}

void import_spirv(const struct request *request, const char *translator)
{
    struct compilation compilation;
    compilation_open(&compilation, request);
    compilation.module = translate_spirv(compilation.context, translator, request->input);
    verify(&compilation);
    take_target(&compilation);
    renumber_address_spaces(compilation.module);
    for_each_function (function, compilation.module)
        adopt(&compilation, function);
    rename_built_ins(&compilation);
    verify(&compilation);
    write_bitcode(&compilation);
    compilation_close(&compilation);
}
