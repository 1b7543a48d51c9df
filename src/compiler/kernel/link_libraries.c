/* Links in what the kernel uses of the device library, and then of the CPU's layer under it. */
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

#include "compiler/passes.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

extern const char library_direct_start[], library_direct_end[];
extern const char library_state_machine_start[], library_state_machine_end[];
extern const char library_cpu_start[], library_cpu_end[];

/* The linker reads the body of such a function only if something calls it. */
static void link_on_demand(LLVMValueRef global)
{
    if (LLVMGetLinkage(global) == LLVMExternalLinkage && !LLVMIsDeclaration(global))
        LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
}

static void link_library(struct compilation *compilation, const char *start, const char *end)
{
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
        start, (uintptr_t)end - (uintptr_t)start, "device library", false);
    LLVMModuleRef library;
    if (LLVMGetBitcodeModuleInContext2(compilation->context, bitcode, &library))
        compiler_fail("the device library is damaged. Build or install Heddle again.");
    LLVMSetTarget(library, LLVMGetTarget(compilation->module));
    LLVMSetModuleDataLayout(library, compilation->layout);
    for_each_function (function, library)
        link_on_demand(function);
    for_each_global (global, library)
        link_on_demand(global);
    if (LLVMLinkModules2(compilation->module, library))
        compiler_fail("it does not link with the device library.");
}

void link_device_library(struct compilation *compilation)
{
    if (compilation->engine == HEDDLE_ENGINE_SIMD)
        link_library(compilation, library_direct_start, library_direct_end);
    else
        link_library(compilation, library_state_machine_start, library_state_machine_end);
}

/* The code generator calls memcpy, fma and the like by name, and has to get the C library's. */
static void adopt(struct compilation *compilation, LLVMValueRef function)
{
    make_internal(function);
    set_target_attributes(compilation, function);
    if (!starts_with(name_of(function), "_") && !starts_with(name_of(function), "heddle.")) {
        char *name = format_text("%s.device", name_of(function));
        set_name(function, name);
        free(name);
    }
}

void link_cpu_library(struct compilation *compilation)
{
    link_library(compilation, library_cpu_start, library_cpu_end);
    detach_shared_variables(compilation, LIBRARY_SHARED_PREFIX);
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function) && function != compilation->root)
            adopt(compilation, function);
    for_each_global (global, compilation->module)
        if (LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage)
            make_internal(global);
    run_llvm_passes(compilation, NULL, "globaldce");
}
