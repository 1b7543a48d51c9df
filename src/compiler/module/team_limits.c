/* Makes room in a kernel's block for the threads that its regions ask for. clang tells the host of a
 * num_threads clause only if the region is all that the kernel has, and otherwise bounds the block at 128. A
 * thread_limit clause comes with the launch, and overrides what is decided here. */
#include <sys/param.h>

#include "compiler/openmp/loop_call.h"
#include "compiler/openmp/parallel_call.h"
#include "compiler/openmp/team_awareness.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"

enum { CLANG_DEFAULT_THREADS = 128 };

static void make_room(struct compilation *compilation, LLVMValueRef call, LLVMValueRef asked)
{
    int64_t threads = LLVMIsAConstantInt(asked) ? LLVMConstIntGetSExtValue(asked) : HEDDLE_MAX_BLOCK_THREADS;
    if (threads <= CLANG_DEFAULT_THREADS)
        return;
    function_set callers = NULL;
    set_add(&callers, function_of(call));
    add_callers(&callers, NULL);
    for_each_item (kernel, compilation->whole->kernels)
        if (set_has(callers, kernel->function))
            kernel->asked_threads = MAX(kernel->asked_threads, MIN(threads, HEDDLE_MAX_BLOCK_THREADS));
    hmfree(callers);
}

/* With -g the loop is in a second function. */
static bool is_combined_loop(LLVMValueRef call, LLVMValueRef body)
{
    function_set reached = NULL;
    set_add(&reached, body);
    add_callees(&reached, NULL);
    bool found = false;
    for (ptrdiff_t i = 0; i < hmlen(reached); i++)
        for_each_instruction_in (start, reached[i].key)
            found |= (starts_static_loop(start) || starts_dispatched_loop(start)) && is_combined(call, start);
    hmfree(reached);
    return found;
}

/* The largest block leaves a GPU room for few teams. That is too much to pay for a `parallel for` that would
 * only be faster with more threads, and whose team OpenMP lets the kernel's limit cut short. */
static bool is_worth_room(LLVMValueRef call)
{
    LLVMValueRef body = LLVMIsAFunction(LLVMGetOperand(call, PARALLEL_BODY));
    return LLVMIsAConstantInt(LLVMGetOperand(call, PARALLEL_THREADS)) || !body ||
           !is_combined_loop(call, body) || may_ask_about_team(body) || may_watch_threads(body);
}

void raise_team_limits(struct compilation *compilation)
{
    LLVMValueRef *regions = parallel_calls(compilation->module);
    for_each_item (call, regions)
        if (is_worth_room(*call))
            make_room(compilation, *call, LLVMGetOperand(*call, PARALLEL_THREADS));
    LLVMValueRef *settings = calls_named(compilation->module, "omp_set_num_threads");
    for_each_item (call, settings)
        make_room(compilation, *call, LLVMGetOperand(*call, 0));
    for_each_item (kernel, compilation->whole->kernels)
        if (kernel->max_threads == CLANG_DEFAULT_THREADS && kernel->mode != HEDDLE_KERNEL_SERIAL)
            kernel->max_threads = MAX(kernel->max_threads, kernel->asked_threads);
    arrfree(regions);
    arrfree(settings);
}
