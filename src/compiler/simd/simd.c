/* The SIMD engine's passes, in order. */
#include "compiler/simd/simd.h"

#include "compiler/ir/clone.h"
#include "compiler/simd/costs.h"
#include "compiler/simd/emit/driver.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/simd/wait_loops.h"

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
static const char tidy_region[] = "early-cse," COMBINE ",simplifycfg";
static const char tidy_vector_code[] = "mem2reg,sccp,adce,simplifycfg";

static void optimize_thread_code(struct compilation *compilation)
{
    /* A recursion may fold away, and its function is then inlined in the next round. */
    for (int round = 0; round < INLINING_ROUNDS; round++)
        if (choose_functions_to_inline(compilation) || round == 0)
            run_llvm_passes(compilation, NULL, inline_and_optimize);
    for_each_function (function, compilation->module)
        if (function == compilation->root || is_region(function))
            return_instead_of_exiting(function);
    /* Loops that could wait are looked for among natural loops. */
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function))
            make_reducible(compilation, function);
    checkpoint(compilation, "simd-optimize");
}

static struct plan make_plan(struct compilation *compilation, LLVMValueRef region, unsigned most_lanes,
                             struct frame *frame)
{
    LLVMValueRef code = clone_reachable_code(region, "heddle.placed");
    struct geometry geometry = place_threads(compilation, code, most_lanes);
    /* One thread at a time can use its vector types as they are. */
    if (geometry.lanes > 1)
        run_llvm_passes(compilation, code, "scalarizer<load-store>");
    place_private_memory(compilation, code, &geometry, frame);
    run_llvm_passes(compilation, code, tidy_region);
    checkpoint(compilation, "simd-place");
    struct phases phases = split_at_barriers(compilation, code);
    LLVMDeleteFunction(code);
    return plan_region(compilation, geometry, phases);
}

static bool has_vector_types(LLVMValueRef region)
{
    for_each_instruction_in (instruction, region)
        if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVectorTypeKind)
            return true;
    return false;
}

/* One thread at a time keeps its own vectors whole, which the plan for many lanes does not show. */
static double work_of_one_lane(struct compilation *compilation, LLVMValueRef region, struct frame frame)
{
    struct plan plan = make_plan(compilation, region, 1, &frame);
    double work = cost_of_plan(compilation, &plan).scalar;
    plan_free(&plan);
    return work;
}

static struct plan choose_plan(struct compilation *compilation, LLVMValueRef region, struct frame *frame)
{
    struct frame before = *frame;
    struct plan plan = make_plan(compilation, region, preferred_lanes(compilation), frame);
    unsigned lanes = plan.geometry.lanes;
    if (lanes > 1 && !plan.geometry.whole_warps) {
        struct cost cost = cost_of_plan(compilation, &plan);
        if (has_vector_types(region))
            cost.scalar = work_of_one_lane(compilation, region, before);
        lanes = choose_lanes(compilation, cost, lanes);
    }
    bool goes_scalar = lanes == 1 && plan.geometry.lanes > 1;
    if (goes_scalar)
        explain_rejected_plan(compilation, &plan);
    if (lanes != plan.geometry.lanes) {
        plan_free(&plan);
        *frame = before;
        plan = make_plan(compilation, region, lanes, frame);
    }
    if (!goes_scalar)
        explain_plan(compilation, &plan);
    return plan;
}

static void vectorize_region(struct compilation *compilation, LLVMValueRef region, struct frame frame,
                             int64_t thread_word)
{
    struct plan plan = choose_plan(compilation, region, &frame);
    add_parking(compilation, &plan);
    compilation->object.is_all_vector_code =
        plan.geometry.lanes > 1 && compilation->execution.mode == HEDDLE_KERNEL_BARE;
    delete_body(region);
    emit_region(compilation, region, &plan, &frame, thread_word);
    checkpoint(compilation, "simd-vectorize");
    run_llvm_passes(compilation, region, tidy_vector_code);
    cut_into_pieces(compilation, region);
    compilation->object.site_count += arrlen(plan.sites);
    plan_free(&plan);
    compilation->object.frame_bytes = MAX(compilation->object.frame_bytes, frame.bytes);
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
    optimize_thread_code(compilation);
    const char *obstacle = find_obstacle(compilation);
    if (obstacle)
        return obstacle;
    LLVMValueRef *regions = NULL;
    for_each_function (function, compilation->module)
        if (is_region(function))
            arrput(regions, function);
    lower_dynamic_locals(compilation);
    mark_waits(compilation, regions);
    struct frame frame = {compilation->object.frame_bytes};
    int64_t thread_word = lower_single_thread_code(compilation, &frame);
    compilation->object.frame_bytes = frame.bytes;
    for_each_item (region, regions) {
        vectorize_region(compilation, *region, frame, thread_word);
        remove_attribute(*region, LLVMAttributeFunctionIndex, "noinline");
    }
    arrfree(regions);
    run_llvm_passes(compilation, NULL, "globaldce");
    return NULL;
}
