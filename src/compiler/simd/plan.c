#include "compiler/simd/plan.h"

#include <sys/param.h>

#include "compiler/simd/resumption.h"
#include "compiler/simd/wait_loops.h"

static struct shape *repeat_shape(struct shape shape, ptrdiff_t count)
{
    struct shape *shapes = NULL;
    for (ptrdiff_t i = 0; i < count; i++)
        arrput(shapes, shape);
    return shapes;
}

static bool widen_slots(struct shape *slots, const struct analysis *analysis)
{
    bool changed = false;
    for_each_item (node, analysis->schedule.graph.nodes)
        for_each_instruction (instruction, node->block) {
            int slot = slot_stored_by(instruction);
            if (slot < 0)
                continue;
            struct shape shape =
                join_shapes(slots[slot], shape_of(analysis, value_stored_in_slot(instruction)));
            changed |= !same_shapes(shape, slots[slot]);
            slots[slot] = shape;
        }
    return changed;
}

static bool slots_are_known(const struct shape *slots, LLVMValueRef phase)
{
    for_each_instruction_in (instruction, phase)
        if (slot_loaded_by(instruction) >= 0 && slots[slot_loaded_by(instruction)].spread == SPREAD_UNKNOWN)
            return false;
    return true;
}

static void free_analyses(struct analysis *analyses)
{
    for_each_item (analysis, analyses)
        analysis_free(analysis);
    arrfree(analyses);
}

/* Widens the slots until they hold what any phase stores. A phase first waits for a store to each slot that
 * it loads; once that brings nothing new, the slots still unknown hold only undefined values. */
static struct analysis *analyze_phases(const struct phases *phases, struct premises premises,
                                       struct shape *slots)
{
    premises.slots = slots;
    for (bool patient = slots != NULL;;) {
        struct analysis *analyses = NULL;
        bool changed = false, complete = true;
        for_each_item (phase, phases->functions) {
            bool ready = *phase && (!patient || slots_are_known(slots, *phase));
            complete &= ready || !*phase;
            arrput(analyses, ready ? analyze_phase(*phase, &premises) : (struct analysis){0});
            changed |= widen_slots(slots, &arrlast(analyses));
        }
        if (!changed && complete)
            return analyses;
        patient &= changed;
        free_analyses(analyses);
    }
}

static bool waits_in(LLVMBasicBlockRef block)
{
    for_each_instruction (instruction, block)
        if (phase_awaited_by(instruction) >= 0)
            return true;
    return false;
}

/* Of the threads that the schedule compares, at the end of its phase. */
static enum barrier_divergence barrier_divergence_of(const struct schedule *schedule)
{
    enum barrier_divergence divergence = BARRIERS_UNIFORM;
    for (int n = 0; n < schedule->graph.count; n++) {
        if (!may_lack_lanes(schedule, n) || !waits_in(schedule->graph.nodes[n].block))
            continue;
        divergence = MAX(divergence, BARRIERS_WITH_EXITS);
        bool *reached = reach_of_waiting_lanes(schedule, n);
        for (int other = 0; other < schedule->graph.count; other++)
            if (reached[other] && waits_in(schedule->graph.nodes[other].block))
                divergence = BARRIERS_DIVERGENT;
        arrfree(reached);
    }
    return divergence;
}

/* A barrier with a count orders memory, as an acquire does. */
static bool may_learn_of_others(LLVMValueRef instruction)
{
    return may_observe_through_calls(instruction) || is_call_to(instruction, COUNTED_BARRIER);
}

static void compare_all_threads(struct plan *plan, LLVMTargetDataRef layout)
{
    struct analysis *analyses = analyze_phases(
        &plan->phases, (struct premises){.layout = layout, .parts_threads = may_learn_of_others},
        plan->region_shapes);
    for_each_item (analysis, analyses)
        plan->divergence = MAX(plan->divergence, barrier_divergence_of(&analysis->schedule));
    free_analyses(analyses);
}

/* Whether the lanes of one vector may be sent to different barriers, and so run different phases at once. */
static bool may_split_vectors(const struct plan *plan, bool has_parking)
{
    bool splits = has_parking;
    for_each_item (analysis, plan->analyses)
        splits = splits || barrier_divergence_of(&analysis->schedule) == BARRIERS_DIVERGENT;
    return splits && plan->divergence == BARRIERS_DIVERGENT;
}

/* Where lanes can be parked depends on what diverges, and more may diverge behind such a place. The slots
 * come out with shapes that hold for all lanes of a vector, even for those that reach a barrier apart. */
static bool find_parking(struct plan *plan, struct premises premises)
{
    for (bool has_parking = false;; has_parking = true) {
        plan->analyses = analyze_phases(&plan->phases, premises, plan->vector_shapes);
        bool splits = may_split_vectors(plan, has_parking), has_flagged = false;
        for_each_item (analysis, plan->analyses)
            has_flagged |= flag_parking_operations(analysis, splits && analysis != plan->analyses);
        if (!has_flagged)
            return has_parking;
        free_analyses(plan->analyses);
    }
}

static struct analysis *analyze_each(LLVMValueRef *functions, const struct premises *premises)
{
    struct analysis *analyses = NULL;
    for_each_item (function, functions)
        arrput(analyses, *function ? analyze_phase(*function, premises) : (struct analysis){0});
    return analyses;
}

static struct premises premises_of(const struct compilation *compilation, const struct plan *plan,
                                   bool are_apart)
{
    return (struct premises){.layout = compilation->layout,
                             .geometry = &plan->geometry,
                             .slots = plan->vector_shapes,
                             .parts_threads = are_apart ? is_parking_operation : NULL};
}

/* The lanes that do run together agree on what they read. */
static void analyze_lanes_together(const struct compilation *compilation, struct plan *plan)
{
    struct premises premises = premises_of(compilation, plan, false);
    free_analyses(plan->analyses);
    free_analyses(plan->resumed_analyses);
    plan->analyses = analyze_each(plan->phases.functions, &premises);
    plan->resumed_analyses = analyze_each(plan->resumptions, &premises);
}

void add_parking(struct compilation *compilation, struct plan *plan)
{
    if (!plan->has_parking)
        return;
    for (int phase = 0; phase < arrlen(plan->phases.functions); phase++)
        make_resumable(compilation, plan, phase, premises_of(compilation, plan, true));
    analyze_lanes_together(compilation, plan);
    checkpoint(compilation, "simd-park");
}

struct plan plan_region(struct compilation *compilation, struct geometry geometry, struct phases phases)
{
    ptrdiff_t slots = arrlen(phases.slot_types);
    struct plan plan = {.geometry = geometry,
                        .phases = phases,
                        .barrier_slots = slots,
                        .region_shapes = repeat_shape((struct shape){0}, slots),
                        .vector_shapes = repeat_shape((struct shape){0}, slots),
                        .resumptions = zeroed_array(arrlen(phases.functions), sizeof(LLVMValueRef))};
    if (arrlen(phases.functions) > 1)
        compare_all_threads(&plan, compilation->layout);
    /* Threads that meet at a barrier may have come from different phases. */
    for (ptrdiff_t i = 0; plan.divergence == BARRIERS_DIVERGENT && i < slots; i++)
        plan.region_shapes[i] = VARYING_SHAPE;
    for (ptrdiff_t i = 0; plan.divergence == BARRIERS_DIVERGENT && geometry.lanes > 1 && i < slots; i++)
        plan.vector_shapes[i] = VARYING_SHAPE;
    plan.has_parking = find_parking(&plan, premises_of(compilation, &plan, true));
    for_each_item (shape, plan.vector_shapes)
        if (shape->spread == SPREAD_UNKNOWN)
            *shape = UNIFORM_SHAPE;
    if (plan.has_parking)
        analyze_lanes_together(compilation, &plan);
    return plan;
}

void plan_free(struct plan *plan)
{
    free_analyses(plan->analyses);
    free_analyses(plan->resumed_analyses);
    for_each_item (resumption, plan->resumptions)
        if (*resumption)
            LLVMDeleteFunction(*resumption);
    arrfree(plan->resumptions);
    for_each_item (site, plan->sites)
        arrfree(site->slots);
    arrfree(plan->sites);
    arrfree(plan->region_shapes);
    arrfree(plan->vector_shapes);
    phases_free(&plan->phases);
}
