/* Reads the input, and makes sure that it is valid device code. */
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/IRReader.h>
#include <string.h>
#include <xxhash.h>

#include "compiler/ir/ir.h"
#include "compiler/passes.h"
#include "compiler/support/symbols.h"

static _Noreturn void fail_for_damage(const char *problem)
{
    compiler_fail("the device code is damaged, or from a newer clang (%.*s). Compile the program again with "
                  "heddle cc.",
                  (int)strcspn(problem, "\n"), problem);
}

/* Warnings and remarks are about code that the user can no longer change, and have nowhere to go. */
static void handle_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *argument)
{
    const struct compilation *compilation = argument;
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    if (!compilation->module)
        fail_for_damage(text);
    compiler_fail("LLVM rejects it (%.*s).", (int)strcspn(text, "\n"), text);
}

/* clang says of OpenCL C only which version it is. */
static enum heddle_language language_of(LLVMModuleRef module)
{
    bool has_version = LLVMGetNamedMetadataNumOperands(module, "opencl.ocl.version") > 0;
    return number_of(module, LANGUAGE_METADATA,
                     has_version ? HEDDLE_LANGUAGE_OPENCL : HEDDLE_LANGUAGE_OPENMP);
}

void load_module(struct compilation *compilation)
{
    const char *path = compilation->request->input;
    LLVMContextSetDiagnosticHandler(compilation->context, handle_diagnostic, compilation);
    LLVMMemoryBufferRef file;
    char *problem;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &problem))
        compiler_fail("the compiler cannot read %s (%s).", path, problem);
    LLVMModuleRef module;
    if (compilation->request->passes && LLVMParseIRInContext2(compilation->context, file, &module, &problem))
        compiler_fail("%s", problem);
    if (!compilation->request->passes && LLVMParseBitcodeInContext2(compilation->context, file, &module))
        fail_for_damage("it does not parse");
    if (compilation->whole) {
        compilation->whole->bitcode_bytes = LLVMGetBufferSize(file);
        compilation->whole->bitcode_hash = XXH3_64bits(LLVMGetBufferStart(file), LLVMGetBufferSize(file));
    }
    LLVMDisposeMemoryBuffer(file);
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
        fail_for_damage(problem);
    LLVMDisposeMessage(problem);
    if (!compilation->request->passes && !compilation->request->may_be_of_host &&
        !starts_with(LLVMGetTarget(module), "nvptx64"))
        compiler_fail("the device code is for '%s', not for nvptx64. Compile the program with heddle cc.",
                      LLVMGetTarget(module));
    compilation->module = module;
    compilation->language = language_of(module);
    compilation->warp_size = number_of(module, WARP_SIZE_METADATA, compilation->warp_size);
    compilation->is_debugged = number_of(module, DEBUGGED_METADATA, 0);
    compilation->layout = LLVMGetModuleDataLayout(module);
}
