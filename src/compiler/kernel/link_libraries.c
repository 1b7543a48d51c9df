/* Links in what the kernel uses of the device library, and then of the CPU's layer under it. */
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

#include "compiler/kernel/libraries.h"
#include "compiler/passes.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

extern const char library_direct_start[], library_direct_end[];
extern const char library_state_machine_start[], library_state_machine_end[];
extern const char library_cpu_start[], library_cpu_end[];
extern const char library_nvidia_start[], library_nvidia_end[];
extern const char library_opencl_start[], library_opencl_end[];
extern const char library_opencl_extensions_start[], library_opencl_extensions_end[];
extern const char library_common_clc_start[], library_common_clc_end[];
extern const char library_clc_start[], library_clc_end[];

static const struct {
    const char *start, *end;
} libraries[] = {
    [LIBRARY_DIRECT] = {library_direct_start, library_direct_end},
    [LIBRARY_STATE_MACHINE] = {library_state_machine_start, library_state_machine_end},
    [LIBRARY_CPU] = {library_cpu_start, library_cpu_end},
    [LIBRARY_NVIDIA] = {library_nvidia_start, library_nvidia_end},
    [LIBRARY_OPENCL] = {library_opencl_start, library_opencl_end},
    [LIBRARY_OPENCL_EXTENSIONS] = {library_opencl_extensions_start, library_opencl_extensions_end},
    [LIBRARY_COMMON_CLC] = {library_common_clc_start, library_common_clc_end},
    [LIBRARY_CLC] = {library_clc_start, library_clc_end},
};

LLVMModuleRef open_library(struct compilation *compilation, enum library library)
{
    const char *start = libraries[library].start;
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
        start, (uintptr_t)libraries[library].end - (uintptr_t)start, "device library", false);
    LLVMModuleRef module;
    if (LLVMGetBitcodeModuleInContext2(compilation->context, bitcode, &module))
        compiler_fail("the device library is damaged. Build or install Heddle again.");
    return module;
}

/* The linker reads the body of such a function only if something calls it. */
static void link_on_demand(LLVMValueRef global)
{
    if (LLVMGetLinkage(global) == LLVMExternalLinkage && !LLVMIsDeclaration(global))
        LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
}

void link_lazily(struct compilation *compilation, LLVMModuleRef module)
{
    LLVMSetTarget(module, LLVMGetTarget(compilation->module));
    LLVMSetModuleDataLayout(module, compilation->layout);
    for_each_function (function, module)
        link_on_demand(function);
    for_each_global (global, module)
        link_on_demand(global);
    if (LLVMLinkModules2(compilation->module, module))
        compiler_fail("it does not link with the device library.");
}

void link_library(struct compilation *compilation, enum library library)
{
    link_lazily(compilation, open_library(compilation, library));
}

void link_device_library(struct compilation *compilation)
{
    link_library(compilation, compilation->execution.engine == HEDDLE_ENGINE_SIMD ? LIBRARY_DIRECT
                                                                                  : LIBRARY_STATE_MACHINE);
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
    link_library(compilation, LIBRARY_CPU);
    detach_shared_variables(compilation, LIBRARY_SHARED_PREFIX);
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function) && function != compilation->root)
            adopt(compilation, function);
    for_each_global (global, compilation->module)
        if (LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage)
            make_internal(global);
    run_llvm_passes(compilation, NULL, "globaldce");
}
