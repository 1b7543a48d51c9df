#include "compiler/openmp/team_awareness.h"

#include <llvm-c/DebugInfo.h>

#include "compiler/support/call_graph.h"
#include "compiler/support/observers.h"
#include "compiler/support/symbols.h"

/* A function of the runtime, unless it shows nothing of the team at all. */
static bool may_concern_team(LLVMValueRef function)
{
    static const char *const runtime[] = {"__kmpc_",    "omp_",    "ompx_",         "llvm_omp_",
                                          "llvm.nvvm.", "__ockl_", "__heddle_warp_"};
    static const char *const harmless[] = {
        "__kmpc_for_static_",       "__kmpc_dispatch_",
        "__kmpc_global_thread_num", "__kmpc_nvptx_parallel_reduce",
        "__kmpc_alloc_shared",      "__kmpc_free_shared",
        "__kmpc_barrier",           "omp_get_team_num",
        "omp_get_num_teams",        "omp_is_initial_device",
    };
    const char *name = name_of(function);
    return LLVMIsDeclaration(function) && has_prefix_among(name, runtime, COUNT_OF(runtime)) &&
           !has_prefix_among(name, harmless, COUNT_OF(harmless));
}

/* A clock shows which thread is slow. */
static bool is_watching_call(LLVMValueRef function)
{
    static const char *const watching[] = {
        "__atomic_", "__sync_", "clock", "omp_get_wtime", "llvm.readcyclecounter", "llvm.readsteadycounter",
    };
    static const char *const blind[] = {
        "__kmpc_target_",
        "__kmpc_parallel_",
        "__kmpc_distribute_static_",
        "__kmpc_nvptx_teams_reduce",
        "__kmpc_reduction_",
        "__kmpc_shuffle_",
        "__kmpc_get_",
        "__kmpc_push_",
        "__kmpc_single",
        "__kmpc_master",
        "__kmpc_masked",
        "__kmpc_end_",
        "__kmpc_copyprivate",
        "omp_get_",
        "omp_in_",
        "omp_set_schedule",
        "omp_set_num_threads",
        "__ockl_get_",
    };
    const char *name = name_of(function);
    return (LLVMIsDeclaration(function) && has_prefix_among(name, watching, COUNT_OF(watching))) ||
           (may_concern_team(function) && !has_prefix_among(name, blind, COUNT_OF(blind)));
}

static bool watches(LLVMValueRef function)
{
    for_each_instruction_in (instruction, function)
        if (may_observe_threads(instruction))
            return true;
    return is_watching_call(function);
}

static bool reaches(LLVMValueRef function, function_test *test, function_test *excluded)
{
    function_set reached = NULL;
    set_add(&reached, function);
    add_callees(&reached, excluded);
    bool found = false;
    for (ptrdiff_t i = 0; i < hmlen(reached) && !found; i++)
        found = test(reached[i].key);
    hmfree(reached);
    return found;
}

/* It is all clang's, and has its volatile accesses between barriers. */
static bool gathers_from_warps(LLVMValueRef function)
{
    return starts_with(name_of(function), "_omp_reduction_inter_warp_copy_func");
}

bool may_watch_threads(LLVMValueRef function)
{
    return reaches(function, watches, gathers_from_warps);
}

static bool is_reduction_callback(LLVMValueRef function)
{
    return starts_with(name_of(function), "_omp_reduction_");
}

bool may_ask_about_team(LLVMValueRef function)
{
    return reaches(function, may_concern_team, is_reduction_callback);
}

bool is_combined(LLVMValueRef call, LLVMValueRef start)
{
    return LLVMGetDebugLocLine(call) != 0 && LLVMGetDebugLocLine(call) == LLVMGetDebugLocLine(start) &&
           LLVMGetDebugLocColumn(call) == LLVMGetDebugLocColumn(start);
}
