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
#include "compiler/openmp/narrowed_team.h"
#include "compiler/openmp/parallel_call.h"
#include "compiler/openmp/team_awareness.h"
#include "compiler/passes.h"
#include "compiler/simd/simd.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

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
        region.reduces |= calls_prefix(instruction, "__kmpc_nvptx_parallel_reduce") ||
                          is_call_to(instruction, THREAD_COMBINES);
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

struct narrowed_team *narrowed_team_of(const struct compilation *compilation, LLVMValueRef function)
{
    const char *number = text_attribute(function, NARROWED_TEAM_ATTRIBUTE);
    long index = number ? strtol(number, NULL, 10) : -1;
    return index >= 0 && index < arrlen(compilation->execution.teams) ? &compilation->execution.teams[index]
                                                                      : NULL;
}

static void narrow(struct compilation *compilation, LLVMValueRef call, ptrdiff_t index)
{
    LLVMValueRef body = LLVMGetOperand(call, PARALLEL_BODY);
    struct loop_region region = survey(body);
    if (region.starts != 1 || !region.turn ||
        (compilation->execution.engine != HEDDLE_ENGINE_SIMD && !region.reduces) ||
        !is_combined(call, region.start) || may_ask_about_team(body) || may_watch_threads(body) ||
        carries_private_values(region.start, region.turn, demands_team_size(compilation, call)))
        return;
    struct execution *execution = &compilation->execution;
    struct narrowed_team *team = &execution->teams[index];
    team->reduces = region.reduces;
    if (!region.reduces && compilation->request->lanes == 1)
        team->width.lanes = 1;
    unsigned usual = region.reduces ? HEDDLE_WARP_SIZE : preferred_lanes(compilation);
    LLVMSetOperand(call, PARALLEL_USEFUL_THREADS,
                   emit_i32(compilation, team->width.lanes ? team->width.lanes : usual));
    char *number = format_text("%td", index);
    set_text_attribute(body, NARROWED_TEAM_ATTRIBUTE, number);
    free(number);
    execution->starts_over = execution->may_start_over && execution->engine == HEDDLE_ENGINE_REFERENCE;
}

void narrow_teams(struct compilation *compilation)
{
    LLVMValueRef *calls = calls_named(compilation->module, OUTERMOST_PARALLEL);
    while (arrlen(compilation->execution.teams) < arrlen(calls))
        arrput(compilation->execution.teams, (struct narrowed_team){0});
    for_each_item (call, calls)
        narrow(compilation, *call, call - calls);
    arrfree(calls);
}
