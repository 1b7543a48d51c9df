/* Finds the module's kernels, and takes over what clang says of each in its "kernel environment". */
#include <string.h>

#include "compiler/openmp/parallel_call.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

/* The fields of LLVM's ConfigurationEnvironmentTy, which is the environment's first member. */
enum { FIELD_MODE = 2, FIELD_MAX_THREADS = 4, FIELD_MAX_TEAMS = 6 };
enum { MODE_SPMD = 2 };

/* A field that is missing or negative has no value. */
static uint32_t field(LLVMValueRef environment, unsigned index)
{
    LLVMValueRef content = LLVMGetInitializer(environment);
    LLVMValueRef configuration = content ? LLVMGetAggregateElement(content, 0) : NULL;
    LLVMValueRef value = configuration ? LLVMGetAggregateElement(configuration, index) : NULL;
    if (!LLVMIsAConstantInt(value) || LLVMConstIntGetSExtValue(value) < 0)
        return 0;
    return (uint32_t)LLVMConstIntGetSExtValue(value);
}

static LLVMValueRef companion(LLVMValueRef kernel, const char *suffix)
{
    char *name = format_text("%s%s", name_of(kernel), suffix);
    LLVMValueRef global = LLVMGetNamedGlobal(LLVMGetGlobalParent(kernel), name);
    free(name);
    return global;
}

static void discard(LLVMValueRef global)
{
    if (!global)
        return;
    LLVMReplaceAllUsesWith(global, LLVMConstNull(LLVMTypeOf(global)));
    LLVMDeleteGlobal(global);
}

static struct kernel describe(LLVMValueRef function, bool has_region)
{
    struct kernel kernel = {.function = function, .mode = HEDDLE_KERNEL_BARE};
    LLVMValueRef environment = companion(function, "_kernel_environment");
    if (environment) {
        kernel.mode = field(environment, FIELD_MODE) & MODE_SPMD ? HEDDLE_KERNEL_SPMD : HEDDLE_KERNEL_GENERIC;
        kernel.max_threads = field(environment, FIELD_MAX_THREADS);
        kernel.max_teams = field(environment, FIELD_MAX_TEAMS);
    }
    /* CUDA's __launch_bounds__. */
    const char *bound = environment ? NULL : text_attribute(function, "nvvm.maxntid");
    if (bound && !strchr(bound, ','))
        kernel.max_threads = (uint32_t)strtoul(bound, NULL, 10);
    bool is_ours = starts_with(name_of(function), "heddle.");
    if (is_ours || (environment && !has_region))
        kernel.mode = HEDDLE_KERNEL_SERIAL;
    discard(environment);
    discard(companion(function, "_dynamic_environment"));
    return kernel;
}

void list_kernels(struct compilation *compilation)
{
    function_set parallel = functions_where(compilation->module, opens_parallel_region);
    add_callers(&parallel, NULL);
    for_each_function (function, compilation->module)
        if (LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv && !LLVMIsDeclaration(function))
            arrput(compilation->whole->kernels, describe(function, set_has(parallel, function)));
    hmfree(parallel);
}
