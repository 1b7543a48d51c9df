#include "compiler/simd/widths.h"

#include <stdlib.h>

#include "compiler/ir/clone.h"
#include "compiler/openmp/narrowed_team.h"
#include "compiler/simd/costs.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/emit.h"
#include "compiler/support/observers.h"
#include "compiler/support/symbols.h"

static struct plan make_plan(struct compilation *compilation, LLVMValueRef region, unsigned most_lanes,
                             struct frame *frame)
{
    LLVMValueRef code = clone_reachable_code(region, "heddle.placed");
    struct geometry geometry = place_threads(compilation, code, most_lanes);
    /* One thread at a time can use its vector types as they are. */
    if (geometry.lanes > 1) {
        spell_out_vector_casts(compilation, code);
        run_llvm_passes(compilation, code, "scalarizer<load-store>");
    }
    place_private_memory(compilation, code, &geometry, frame);
    if (geometry.lanes > 1)
        relate_neighbours(compilation, code);
    run_llvm_passes(compilation, code, "early-cse,instcombine<no-verify-fixpoint>,simplifycfg");
    checkpoint(compilation, "simd-place");
    struct phases phases = split_at_barriers(compilation, code);
    LLVMDeleteFunction(code);
    return plan_region(compilation, geometry, phases);
}

static uint64_t widest_vector_type(const struct compilation *compilation, LLVMValueRef region)
{
    uint64_t bytes = 0;
    for_each_instruction_in (instruction, region)
        if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVectorTypeKind)
            bytes = MAX(bytes, LLVMStoreSizeOfType(compilation->layout, LLVMTypeOf(instruction)));
    return bytes;
}

/* One thread at a time keeps its own vectors whole, which the plan for many lanes does not show. */
static struct cost estimate(struct compilation *compilation, LLVMValueRef region, const struct plan *plan,
                            struct frame frame)
{
    bool is_narrowed = narrowed_team_of(compilation, region);
    struct cost cost = cost_of_plan(compilation, plan, is_narrowed);
    cost.own_bytes = (double)widest_vector_type(compilation, region);
    if (cost.own_bytes > 0) {
        struct plan narrow = make_plan(compilation, region, 1, &frame);
        cost.scalar = cost_of_plan(compilation, &narrow, is_narrowed).scalar;
        plan_free(&narrow);
    }
    return cost;
}

static struct width choose_width(struct compilation *compilation, LLVMValueRef region,
                                 const struct plan *plan, struct frame frame)
{
    const struct narrowed_team *team = narrowed_team_of(compilation, region);
    struct width width = {.lanes = plan->geometry.lanes};
    bool reduces = team && team->reduces;
    bool is_free = !plan->geometry.whole_warps && !compilation->request->lanes && !reduces &&
                   !compilation->request->check;
    /* The size of the team shows in a reduction, so that is a warp or one thread, by the estimate alone. */
    bool may_go_alone = reduces && compilation->execution.may_start_over;
    if (width.lanes == 1 || !(is_free || may_go_alone))
        return width;
    struct cost cost = estimate(compilation, region, plan, frame);
    if (is_free)
        width = choose_lanes(compilation, cost, width.lanes,
                             team || plan->geometry.vectors > 1 ? MAX_CHOSEN_LANES : width.lanes);
    else if (should_reduce_alone(cost))
        width.lanes = 1;
    if (width.lanes == 1)
        width.reason = explain_rejected_plan(compilation, plan);
    return width;
}

bool choose_plan(struct compilation *compilation, LLVMValueRef region, struct frame *frame, struct plan *plan)
{
    struct narrowed_team *team = narrowed_team_of(compilation, region);
    struct frame before = *frame;
    bool is_settled = team && team->width.lanes && !compilation->execution.may_start_over;
    unsigned usual = team && team->reduces ? HEDDLE_WARP_SIZE : preferred_lanes(compilation);
    *plan = make_plan(compilation, region, is_settled ? team->width.lanes : usual, frame);
    struct width width = is_settled ? team->width : choose_width(compilation, region, plan, before);
    if (width.lanes != plan->geometry.lanes && !is_settled) {
        plan_free(plan);
        *frame = before;
        if (team && compilation->execution.may_start_over) {
            free(team->width.reason);
            team->width = width;
            return false;
        }
        *plan = make_plan(compilation, region, width.lanes, frame);
    }
    compilation->object.other_lanes |= width.others;
    if (width.reason)
        fputs(width.reason, compilation->object.explanation_stream);
    else
        explain_plan(compilation, plan);
    if (!is_settled)
        free(width.reason);
    return true;
}

void dissolve_teams_of_one(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        const struct narrowed_team *team =
            is_region(function) ? narrowed_team_of(compilation, function) : NULL;
        if (!runs_alone(team))
            continue;
        remove_attribute(function, FUNCTION_ITSELF, REGION_ATTRIBUTE);
        remove_attribute(function, FUNCTION_ITSELF, "noinline");
        force_inlining(function);
        for_each_instruction_in (instruction, function)
            if (calls_primitive(instruction, PRIMITIVE_REGION_THREADS))
                LLVMInstructionEraseFromParent(instruction);
        compilation->object.other_lanes |= team->width.others;
        fputs(team->width.reason ? team->width.reason : "  parallel region: vector width 1\n",
              compilation->object.explanation_stream);
        fputs("    one thread runs its iterations in order, and LLVM may vectorize its loops\n",
              compilation->object.explanation_stream);
    }
}

static bool commutes(LLVMAtomicRMWBinOp operation)
{
    switch (operation) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpSub:
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpOr:
    case LLVMAtomicRMWBinOpXor:
    case LLVMAtomicRMWBinOpMax:
    case LLVMAtomicRMWBinOpMin:
    case LLVMAtomicRMWBinOpUMax:
    case LLVMAtomicRMWBinOpUMin:
        return true;
    default:
        return false;
    }
}

/* On one lane, LLVM's vectorizer may take a sum in a `simd` loop in any order. */
static bool may_be_reordered(LLVMValueRef instruction)
{
    if (!LLVMIsAPHINode(instruction) || !LLVMCanValueUseFastMathFlags(instruction))
        return false;
    for (unsigned i = 0; i < LLVMCountIncoming(instruction); i++)
        if (asks_for_vectors(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, i))))
            return true;
    return false;
}

/* What shows the order of the threads, and what LLVM may round in one way or another. */
static bool shows_width(LLVMValueRef instruction)
{
    const LLVMFastMathFlags inexact = LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal |
                                      LLVMFastMathApproxFunc | LLVMFastMathNoSignedZeros;
    if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction) & inexact)
        return true;
    if (LLVMIsAAtomicRMWInst(instruction) && !commutes(LLVMGetAtomicRMWBinOp(instruction)))
        return true;
    if (LLVMIsAStoreInst(instruction) && is_ordered_access(instruction))
        return true;
    return may_observe_threads(instruction) || is_warp_operation(instruction) ||
           calls_primitive_that(instruction, USES_HEAP) || calls_primitive(instruction, PRIMITIVE_PRINT) ||
           calls_primitive(instruction, PRIMITIVE_NANOSECONDS) || may_be_reordered(instruction);
}

bool may_show_width(LLVMValueRef region)
{
    return function_reaches(region, shows_width);
}
