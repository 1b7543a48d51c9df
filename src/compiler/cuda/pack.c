#include "compiler/cuda/pack.h"

#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/kernel/libraries.h"
#include "compiler/support/symbols.h"

static const struct step packing_steps[] = {
    STEP(read_built_in_variables),
    STEP(fail_at_host_calls),
    STEP(describe_child_kernels),
};

struct step_list steps_of_packing(void)
{
    return STEP_LIST(packing_steps);
}

/* Each kernel's compilation would find the same, but only at its launch. */
static void check_all_kernels(struct compilation *compilation)
{
    tidy_module(compilation);
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function) && LLVMGetFunctionCallConv(function) != LLVMPTXKernelCallConv)
            make_internal(function);
    run_llvm_passes(compilation, NULL, "globaldce");
    detach_shared_memory(compilation);
    relax_attributes(compilation);
    lower_assembly(compilation);
    link_library(compilation, LIBRARY_DIRECT);
    lower_nvvm_intrinsics(compilation);
    link_library(compilation, LIBRARY_CPU);
    lower_traps(compilation);
    check_symbols(compilation);
}

/* HIP's headers define one of these functions. */
static void note_language(struct compilation *compilation)
{
    bool has_32 = LLVMGetNamedFunction(compilation->module, "__heddle_wavefront_of_32");
    bool has_64 = LLVMGetNamedFunction(compilation->module, "__heddle_wavefront_of_64");
    if (has_32 && has_64)
        compiler_fail(
            "some are for wavefronts of 32 and some for 64. Compile all with the same --offload-arch.");
    compilation->language = has_32 || has_64 ? HEDDLE_LANGUAGE_HIP : HEDDLE_LANGUAGE_CUDA;
    compilation->warp_size = has_64 ? HEDDLE_WAVEFRONT_SIZE : HEDDLE_WARP_SIZE;
    set_number(compilation->module, LANGUAGE_METADATA, compilation->language);
    set_number(compilation->module, WARP_SIZE_METADATA, compilation->warp_size);
}

void pack_cuda_module(const struct request *request)
{
    struct compilation compilation;
    compilation_open(&compilation, request);
    load_module(&compilation);
    note_language(&compilation);
    for (size_t i = 0; i < COUNT_OF(packing_steps); i++)
        run_step(&compilation, &packing_steps[i]);
    checkpoint(&compilation, "pack");
    write_bitcode(&compilation);
    check_all_kernels(&compilation);
    compilation_close(&compilation);
}
