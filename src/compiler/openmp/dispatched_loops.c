/* Decides how the device library deals out the loops whose threads ask for one chunk after another.
 *
 * If no thread can watch another, none can tell that chunks which were to go to whoever asks go round the
 * team in turn: that is one of the ways in which they could have asked. On a CPU it is much faster, as
 * neighbouring lanes get neighbouring iterations, and it gives a reduction the same order on both engines. A
 * GPU's warps really do run at different speeds, so there the chunks always go to whoever asks. */
#include "compiler/openmp/carried_values.h"
#include "compiler/openmp/loop_call.h"
#include "compiler/openmp/team_awareness.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

/* Whether the program may find out which iterations one thread has run. Only in a region's own function are
 * all of a thread's private variables in sight. */
static bool may_see_chunks(LLVMValueRef start)
{
    LLVMValueRef body = function_of(start), request = request_after(start);
    return !request || !text_attribute(body, CAPTURES_ATTRIBUTE) || may_ask_about_team(body) ||
           carries_private_values(start, request, true);
}

/* The simplest kind that the program cannot tell from the loop's own. A guided loop's long chunks would put
 * the lanes of a vector far apart. */
static int32_t simplest_kind(const struct compilation *compilation, LLVMValueRef start, int32_t kind,
                             bool is_watched)
{
    switch (kind) {
    case HEDDLE_SCHEDULE_RUNTIME:
        /* The device's schedule is `static, 1` until the kernel sets another, and clang passes that chunk. */
        return LLVMGetNamedFunction(compilation->module, "omp_set_schedule") ? kind
                                                                             : HEDDLE_SCHEDULE_STATIC_CHUNKED;
    case HEDDLE_SCHEDULE_AUTO:
        return is_watched ? HEDDLE_SCHEDULE_DYNAMIC : HEDDLE_SCHEDULE_STATIC_CHUNKED;
    case HEDDLE_SCHEDULE_GUIDED:
        return is_watched || may_see_chunks(start) ? kind : HEDDLE_SCHEDULE_DYNAMIC;
    default:
        return kind;
    }
}

void choose_dealing(struct compilation *compilation)
{
    LLVMValueRef *starts = dispatched_loop_starts(compilation->module);
    bool is_watched = is_opencl(compilation) || may_watch_threads(compilation->root);
    compilation->execution.is_blind = !is_watched;
    for_each_item (start, starts) {
        int32_t given = loop_schedule(*start), unordered = heddle_schedule_without_order(given);
        int32_t kind = simplest_kind(compilation, *start, unordered, is_watched);
        if (kind != unordered)
            LLVMSetOperand(*start, LOOP_SCHEDULE, emit_i32(compilation, given - unordered + kind));
        compilation->execution.has_ordered_loops |= heddle_schedule_is_ordered(given);
        compilation->execution.deals_on_demand |=
            (is_watched || compilation->target->is_gpu) && !heddle_schedule_is_static(kind);
    }
    arrfree(starts);
}
