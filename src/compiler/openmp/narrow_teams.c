/* Runs a `parallel for` on one vector of threads where the program cannot tell.
 *
 * Threads take a loop's iterations in turn, and the SIMD engine runs each vector of threads to its end before
 * the next. So a team of four vectors would sweep memory four times, touching a quarter of it each time. The
 * size of the team shows only to code that asks for it, that runs outside the loop, that carries a private
 * value from one iteration to the next, or that watches other threads, as for an iteration that has not
 * begun; and in the order of a reduction, which the engines should agree on. The device library narrows a
 * team only to a divisor of its size, so iterations that a static schedule gives to one thread stay with one.
 */
#include "compiler/openmp/carried_values.h"
#include "compiler/openmp/loop_call.h"
#include "compiler/openmp/parallel_call.h"
#include "compiler/openmp/team_awareness.h"
#include "compiler/passes.h"
#include "compiler/simd/simd.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

struct loop_region {
    LLVMValueRef start; /* the call that deals the loop out */
    int starts;
    LLVMValueRef turn; /* an instruction that runs between a thread's chunks */
    bool reduces;
};

static struct loop_region survey(LLVMValueRef body)
{
    struct loop_region region = {0};
    for_each_instruction_in (instruction, body) {
        if (starts_static_loop(instruction) || starts_dispatched_loop(instruction)) {
            region.start = instruction;
            region.starts++;
        }
        if (calls_prefix(instruction, "__kmpc_dispatch_next_") ||
            (starts_static_loop(region.start) &&
             is_load_of(instruction, LLVMGetOperand(region.start, LOOP_STRIDE))))
            region.turn = instruction;
        region.reduces |= calls_prefix(instruction, "__kmpc_nvptx_parallel_reduce");
    }
    return region;
}

/* Otherwise OpenMP promises no size, and a result that shows it is right for any. */
static bool demands_team_size(const struct compilation *compilation, LLVMValueRef call)
{
    LLVMValueRef threads = LLVMIsAConstantInt(LLVMGetOperand(call, PARALLEL_THREADS));
    return !threads || LLVMConstIntGetSExtValue(threads) > 0 ||
           LLVMGetNamedFunction(compilation->module, "omp_set_num_threads");
}

static void narrow(struct compilation *compilation, LLVMValueRef call)
{
    LLVMValueRef body = LLVMGetOperand(call, PARALLEL_BODY);
    struct loop_region region = survey(body);
    if (region.starts != 1 || !region.turn ||
        (compilation->execution.engine != HEDDLE_ENGINE_SIMD && !region.reduces) ||
        !is_combined(call, region.start) || may_ask_about_team(body) || may_watch_threads(body) ||
        carries_private_values(region.start, region.turn, demands_team_size(compilation, call)))
        return;
    LLVMSetOperand(call, PARALLEL_USEFUL_THREADS,
                   emit_i32(compilation,
                            region.reduces ? compilation->target->warp_size : preferred_lanes(compilation)));
}

void narrow_teams(struct compilation *compilation)
{
    LLVMValueRef *calls = calls_named(compilation->module, OUTERMOST_PARALLEL);
    for_each_item (call, calls)
        narrow(compilation, *call);
    arrfree(calls);
}
