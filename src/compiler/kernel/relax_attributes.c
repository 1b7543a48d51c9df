/* Removes what clang says of the user's functions and is not true here, or only gets in the way. */
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

static bool lets_other_threads_write(LLVMValueRef function)
{
    static const char *const prefixes[] = {
        "llvm.nvvm.bar",
        "llvm.nvvm.membar",
        "llvm.nvvm.shfl",
        "llvm.nvvm.vote",
        "llvm.nvvm.match",
        "llvm.nvvm.redux",
        "ompx_sync",
        "ompx_shfl",
        "ompx_ballot",
        "omp_set_lock",
        "omp_test_lock",
        "omp_set_nest",
        "omp_test_nest",
        "__kmpc_barrier",
        "__kmpc_cancel_barrier",
        "__kmpc_critical",
        "__kmpc_flush",
        "__kmpc_ordered",
        "__kmpc_copyprivate",
        "__kmpc_parallel",
        "__kmpc_nvptx_",
        "__kmpc_syncwarp",
        "__kmpc_doacross_",
        "__heddle_warp_ballot",
        "__heddle_warp_shuffle",
        "__heddle_warp_match",
    };
    return has_prefix_among(name_of(function), prefixes, COUNT_OF(prefixes));
}

/* LLVM would keep what a restrict pointer points to in a register across a barrier. */
static void drop_restrict(LLVMModuleRef module)
{
    function_set synchronizing = functions_where(module, lets_other_threads_write);
    add_callers(&synchronizing, NULL);
    for (ptrdiff_t i = 0; i < hmlen(synchronizing); i++)
        for (unsigned parameter = 1; parameter <= LLVMCountParams(synchronizing[i].key); parameter++)
            remove_attribute(synchronizing[i].key, parameter, "noalias");
    hmfree(synchronizing);
}

/* clang passes a small value into a region as a uintptr_t, stores that, and uses the place under the value's
 * own type. But it marks the store as one that accesses of other types do not see. */
static void untype_stored_parameters(LLVMValueRef function)
{
    for_each_instruction_in (store, function)
        if (LLVMIsAStoreInst(store) && LLVMIsAArgument(LLVMGetOperand(store, 0)) &&
            LLVMIsAAllocaInst(LLVMGetOperand(store, 1)))
            set_metadata(store, "tbaa", NULL);
}

/* Outside a debugger, kernels are optimized whatever the program's -O says. */
static void allow_optimization(LLVMValueRef holder)
{
    static const char *const hindrances[] = {"optnone", "noinline", "optsize", "minsize"};
    for (size_t i = 0; i < COUNT_OF(hindrances); i++)
        remove_attribute(holder, FUNCTION_ITSELF, hindrances[i]);
}

void relax_attributes(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        if (!has_attribute(function, FUNCTION_ITSELF, DEBUGGED_ATTRIBUTE))
            allow_optimization(function);
        untype_stored_parameters(function);
        if (is_task_destructor(function)) /* it returns a value that it never sets */
            remove_attribute(function, LLVMAttributeReturnIndex, "noundef");
        LLVMValueRef *calls = calls_of(function);
        for_each_item (call, calls)
            allow_optimization(*call);
        arrfree(calls);
    }
    drop_restrict(compilation->module);
}
