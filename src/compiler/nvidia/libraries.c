/* Links in the device library for a GPU, and the math functions of the CUDA toolkit's libdevice. */
#include <llvm-c/BitReader.h>
#include <stdlib.h>
#include <string.h>

#include "base/toolkit.h"
#include "compiler/kernel/libraries.h"
#include "compiler/kernel/reflection.h"
#include "compiler/nvidia/passes.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

static const char report[] = "__heddle_report_failure";

static void adopt_definitions(struct compilation *compilation)
{
    detach_shared_variables(compilation, LIBRARY_SHARED_PREFIX);
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function) && function != compilation->root)
            make_internal(function);
    for_each_global (global, compilation->module)
        if (LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage)
            make_internal(global);
    run_llvm_passes(compilation, NULL, "globaldce");
}

void link_gpu_library(struct compilation *compilation)
{
    link_library(compilation, LIBRARY_NVIDIA);
    adopt_definitions(compilation);
}

/* This comes last, since passes add failures, and lower_traps would make one of the report's own trap. */
void bind_failures(struct compilation *compilation)
{
    LLVMValueRef declaration = LLVMGetNamedFunction(compilation->module, primitive_name(PRIMITIVE_FAIL));
    if (!declaration)
        return;
    set_name(declaration, report);
    link_gpu_library(compilation);
}

static LLVMValueRef first_missing_math(LLVMModuleRef module)
{
    for_each_function (function, module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            starts_with(name_of(function), "__nv_"))
            return function;
    return NULL;
}

void link_libdevice(struct compilation *compilation)
{
    LLVMValueRef missing = first_missing_math(compilation->module);
    if (!missing)
        return;
    char *path = format_text("%s/" LIBDEVICE_IN_TOOLKIT, toolkit_folder()), *problem;
    LLVMMemoryBufferRef bitcode;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bitcode, &problem))
        compiler_fail(
            "it calls %s, which a GPU gets from the CUDA toolkit, and %s cannot be read (%s). Install "
            "the toolkit, or set CUDA_HOME to its folder.",
            name_of(missing) + strlen("__nv_"), path, problem);
    LLVMModuleRef libdevice;
    if (LLVMGetBitcodeModuleInContext2(compilation->context, bitcode, &libdevice))
        compiler_fail("%s is damaged. Install the CUDA toolkit again.", path);
    link_lazily(compilation, libdevice);
    adopt_definitions(compilation);
    free(path);
}

void answer_reflection(struct compilation *compilation)
{
    answer_reflection_as(compilation, gpu_architecture(compilation->request));
}
