/* The SIMD engine's passes, in order. */
#include "compiler/simd/simd.h"

#include "compiler/check/screening.h"
#include "compiler/ir/clone.h"
#include "compiler/simd/emit/driver.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/simd/wait_loops.h"
#include "compiler/simd/widths.h"
#include "compiler/support/expectations.h"
#include "compiler/support/observers.h"

#define COMBINE "instcombine<no-verify-fixpoint>"

enum { INLINING_ROUNDS = 2 };

/* Nothing here threads jumps, which would move the places where lanes meet again, or widens or reassociates
 * indices, which would cost lanes and the flags that show them to be contiguous. Nor are partial
 * redundancies removed, since the phi that takes their place varies where lanes have parted. */
static const char inline_and_optimize[] =
    "always-inline,function(sroa,early-cse,simplifycfg),ipsccp,globaldce,"
    "function(" COMBINE ",simplifycfg,sroa,early-cse<memssa>,correlated-propagation,tailcallelim,"
    "loop-mssa(loop-rotate,licm),simplifycfg," COMBINE
    ",loop(loop-deletion,loop-unroll-full),sroa,gvn<no-pre>,sccp," COMBINE
    ",memcpyopt,dse,adce,simplifycfg),globaldce";
static const char tidy_vector_code[] = "mem2reg,sccp,adce,simplifycfg";

static void optimize_thread_code(struct compilation *compilation)
{
    /* A recursion may fold away, and its function is then inlined in the next round. A stride may become
     * constant. */
    for (int round = 0; round < INLINING_ROUNDS; round++) {
        bool has_constants = drop_settled_expectations(compilation->module);
        if (choose_functions_to_inline(compilation) || has_constants || round == 0)
            run_llvm_passes(compilation, NULL, inline_and_optimize);
    }
    for_each_function (function, compilation->module)
        if (function == compilation->root || is_region(function))
            return_instead_of_exiting(function);
    /* Loops that could wait are looked for among natural loops. */
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function))
            make_reducible(compilation, function);
    checkpoint(compilation, "simd-optimize");
}

static void vectorize_region(struct compilation *compilation, LLVMValueRef region, struct frame frame,
                             int64_t thread_word)
{
    struct plan plan;
    if (!choose_plan(compilation, region, &frame, &plan)) {
        compilation->execution.starts_over = true;
        return;
    }
    if (compilation->execution.starts_over) {
        plan_free(&plan);
        return;
    }
    add_parking(compilation, &plan);
    compilation->object.is_all_vector_code =
        plan.geometry.lanes > 1 && compilation->execution.mode == HEDDLE_KERNEL_BARE;
    delete_body(region);
    emit_region(compilation, region, &plan, &frame, thread_word);
    checkpoint(compilation, "simd-vectorize");
    run_llvm_passes(compilation, region, tidy_vector_code);
    if (plan.geometry.lanes > 1)
        pair_byte_products(compilation, region);
    if (!is_screened(compilation))
        interleave_vectors(compilation, region);
    cut_into_pieces(compilation, region);
    compilation->object.site_count += arrlen(plan.sites);
    plan_free(&plan);
    compilation->object.frame_bytes = MAX(compilation->object.frame_bytes, frame.bytes);
}

static bool has_observers(LLVMModuleRef module)
{
    for_each_function (function, module)
        for_each_instruction_in (instruction, function)
            if (may_observe_threads(instruction))
                return true;
    return false;
}

static void mark_waits(struct compilation *compilation, LLVMValueRef *regions)
{
    add_polls_to_scalar_code(compilation);
    for_each_item (region, regions) {
        move_calls_to_fibers(compilation, *region);
        mark_wait_loops(compilation, *region);
        separate_counted_barriers(compilation, *region);
    }
    checkpoint(compilation, "simd-mark-waits");
}

const char *lower_for_simd_engine(struct compilation *compilation)
{
    dissolve_teams_of_one(compilation);
    optimize_thread_code(compilation);
    const char *obstacle = find_obstacle(compilation);
    if (obstacle)
        return obstacle;
    if (is_screened(compilation))
        add_screening_markers(compilation);
    if (compilation->execution.refusal)
        return compilation->execution.refusal;
    LLVMValueRef *regions = NULL;
    for_each_function (function, compilation->module) {
        if (is_region(function)) {
            arrput(regions, function);
            compilation->execution.shows_width |= may_show_width(function);
        }
    }
    /* The reference engine only wants to know the sizes of the teams. */
    compilation->execution.starts_over = compilation->request->engine == ENGINE_REFERENCE;
    lower_dynamic_locals(compilation);
    compilation->object.blocks_never_wait =
        compilation->execution.is_blind || !has_observers(compilation->module);
    mark_waits(compilation, regions);
    struct frame frame = {compilation->object.frame_bytes};
    int64_t thread_word = lower_single_thread_code(compilation, &frame);
    compilation->object.frame_bytes = frame.bytes;
    for_each_item (region, regions) {
        vectorize_region(compilation, *region, frame, thread_word);
        remove_attribute(*region, LLVMAttributeFunctionIndex, "noinline");
    }
    arrfree(regions);
    if (compilation->execution.shows_width || is_screened(compilation))
        compilation->object.other_lanes = 0;
    run_llvm_passes(compilation, NULL, "globaldce");
    return NULL;
}
