#include "compiler/simd/resumption.h"

#include "compiler/ir/clone.h"
#include "compiler/simd/crossings.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum {
    NO_SITE = INT32_MAX,
    NO_SLOT = -1,
    /* A value that is live at more is saved where it is computed, so that the code grows only linearly. */
    MOST_SITES_THAT_SAVE = 4,
};

struct resumer;

/* A value that is live at a site, and not worth computing again. */
struct saved {
    const struct resumer *resumer;
    int slot;
    struct shape shape; /* among all the lanes of a vector, even if they have parted */
    /* It is computed before any lane can have been parked. So the resumption has it in that shape. */
    bool is_early;
    bool is_saved_by_sites; /* in the phase; the resumption saves every value where it is computed */
    LLVMValueRef in_resumption;
};

struct resumer {
    struct compilation *compilation;
    LLVMBuilderRef builder;
    struct plan *plan;
    struct site *sites;   /* the phase's own */
    ptrdiff_t first_site; /* among the plan's */
    struct saved *saved;  /* by slot, from first_slot */
    int first_slot;
    /* For each site, in the function at hand: its marker's block, and the block where parked lanes go on. */
    LLVMBasicBlockRef *stops, *starts;
    LLVMValueRef target; /* a variable: the site that a lane is on its way to, or NO_SITE */
    int *result_slots;   /* for each site: where the result of its warp operation goes, or NO_SLOT */
    LLVMBasicBlockRef *landings;
};

static bool has_result(const struct site *site)
{
    return site->reason == HEDDLE_PARKED_AT_SHUFFLE || site->reason == HEDDLE_PARKED_AT_BALLOT;
}

/* Lanes stop before the operation and go on after it, so it gets a block of its own. */
static void cut_at_sites(struct resumer *resumer)
{
    ptrdiff_t count = arrlen(resumer->sites);
    resumer->stops = zeroed_array(count, sizeof *resumer->stops);
    resumer->starts = zeroed_array(count, sizeof *resumer->starts);
    for_each_item (site, resumer->sites) {
        LLVMBasicBlockRef next = split_block_before(site->instruction);
        arrput(resumer->result_slots, NO_SLOT);
        resumer->stops[site->number] = only_predecessor(next);
        resumer->starts[site->number] =
            is_convergence(site) ? next : split_block_before(LLVMGetNextInstruction(site->instruction));
    }
}

static int add_slot(struct resumer *resumer, const struct analysis *analysis, LLVMValueRef value)
{
    struct plan *plan = resumer->plan;
    struct saved saved = {.resumer = resumer,
                          .slot = (int)arrlen(plan->phases.slot_types),
                          .shape = shape_of(analysis, value),
                          .is_early = !analysis->late[node_of(&analysis->schedule.graph, value)] &&
                                      !is_parking_operation(value)};
    bool keeps_shape = plan->geometry.lanes == 1 || (saved.is_early && !saved.shape.guarded);
    arrput(plan->phases.slot_types, LLVMTypeOf(value));
    arrput(plan->vector_shapes, keeps_shape ? saved.shape : VARYING_SHAPE);
    arrput(plan->region_shapes, VARYING_SHAPE);
    arrput(resumer->saved, saved);
    return saved.slot;
}

/* For each site, the first operands of its marker. */
static LLVMValueRef **begin_markers(const struct resumer *resumer)
{
    LLVMValueRef **markers = NULL;
    for_each_item (site, resumer->sites) {
        LLVMValueRef *operands = NULL;
        arrput(operands, emit_i32(resumer->compilation, resumer->first_site + site->number));
        if (site->reason == HEDDLE_PARKED_AT_BARRIER)
            arrput(operands, LLVMGetUndef(resumer->compilation->i32));
        if (site->reason == HEDDLE_PARKED_AT_BARRIER || has_result(site))
            for (unsigned i = 0; i < LLVMGetNumArgOperands(site->instruction); i++)
                arrput(operands, LLVMGetOperand(site->instruction, i));
        while (arrlen(operands) < SITE_FIRST_SAVED)
            arrput(operands, LLVMGetUndef(resumer->compilation->i32));
        arrput(markers, operands);
    }
    return markers;
}

static bool gets_value_from_runtime(const struct site *site, LLVMValueRef value)
{
    return has_result(site) && site->instruction == value;
}

static void add_saved_values(struct resumer *resumer, const struct analysis *analysis, LLVMValueRef phase,
                             LLVMValueRef **markers)
{
    struct crossing *crossings = find_crossings(phase, resumer->starts);
    for_each_item (crossing, crossings) {
        LLVMValueRef value = crossing->value;
        if (can_recompute(value))
            continue;
        int slot = add_slot(resumer, analysis, value);
        position_before(resumer->builder, first_that_may_use(value));
        build_slot_store(resumer->builder, slot, value);
        arrlast(resumer->saved).is_saved_by_sites = arrlen(crossing->cuts) <= MOST_SITES_THAT_SAVE;
        for_each_item (cut, crossing->cuts) {
            struct site *site = &resumer->sites[*cut];
            if (gets_value_from_runtime(site, value)) {
                /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each site has an entry */
                resumer->result_slots[*cut] = slot;
            } else if (arrlast(resumer->saved).is_saved_by_sites) {
                arrput(site->slots, slot);
                arrput(markers[*cut], value);
            }
        }
    }
    crossings_free(crossings);
}

static void add_way_out(struct resumer *resumer, const struct site *site, LLVMValueRef *operands)
{
    LLVMBuilderRef builder = resumer->builder;
    LLVMContextRef context = resumer->compilation->context;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(resumer->stops[site->number]);
    LLVMBasicBlockRef out = LLVMAppendBasicBlockInContext(context, function_of(branch), "");
    LLVMPositionBuilderBefore(builder, branch);
    LLVMSetCurrentDebugLocation2(builder, location_for(site->instruction, function_of(branch)));
    LLVMValueRef is_parked =
        build_marker(builder, SITE, LLVMInt1TypeInContext(context), operands, arrlen(operands));
    LLVMBuildCondBr(builder, is_parked, out, LLVMGetSuccessor(branch, 0));
    LLVMInstructionEraseFromParent(branch);
    LLVMPositionBuilderAtEnd(builder, out);
    LLVMBuildRetVoid(builder);
}

/* Lanes that were parked together mostly go on together, and a counter of theirs is then as linear as it was.
 */
static bool is_worth_a_guess(const struct resumer *resumer, LLVMValueRef value, struct shape shape)
{
    return shape.spread == SPREAD_LINEAR && linear_bits(LLVMTypeOf(value)) &&
           resumer->plan->geometry.lanes > 1;
}

static LLVMValueRef build_guess(const struct resumer *resumer, LLVMValueRef value, struct shape shape)
{
    struct compilation *compilation = resumer->compilation;
    return build_marker(resumer->builder, LINEAR_GUESS, LLVMTypeOf(value),
                        VALUES(value, emit_i64(compilation, (uint64_t)shape.stride),
                               emit_i32(compilation, shape.per_segment)));
}

/* These guesses stay in the phase only until it has been copied. */
static void guess_counters(struct resumer *resumer, const struct analysis *analysis)
{
    const struct graph *graph = &analysis->schedule.graph;
    bool *has_site = zeroed_array(graph->count, sizeof *has_site);
    for_each_item (stop, resumer->stops)
        for (int loop = graph->nodes[node_of_block(graph, *stop)].loop; loop != NO_NODE;
             loop = graph->nodes[loop].outer_loop)
            has_site[loop] = true;
    for (int n = 0; n < graph->count; n++)
        for_each_phi (phi, graph->nodes[n].block) {
            if (!has_site[n] || !is_worth_a_guess(resumer, phi, shape_of(analysis, phi)))
                continue;
            position_before(resumer->builder, first_that_may_use(phi));
            LLVMValueRef guess = build_guess(resumer, phi, shape_of(analysis, phi));
            LLVMReplaceAllUsesWith(phi, guess);
            LLVMSetOperand(guess, 0, phi);
        }
    arrfree(has_site);
}

static void add_ways_out(struct resumer *resumer, LLVMValueRef phase, const struct premises *premises)
{
    cut_at_sites(resumer);
    struct analysis analysis = analyze_phase(phase, premises);
    LLVMValueRef **markers = begin_markers(resumer);
    add_saved_values(resumer, &analysis, phase, markers);
    for_each_item (site, resumer->sites) {
        add_way_out(resumer, site, markers[site->number]);
        arrfree(markers[site->number]);
    }
    arrfree(markers);
    guess_counters(resumer, &analysis);
    analysis_free(&analysis);
    for_each_item (site, resumer->sites) {
        if (!is_convergence(site) && !has_result(site))
            LLVMInstructionEraseFromParent(site->instruction);
        site->instruction = NULL;
    }
}

static struct saved *saved_in(const struct resumer *resumer, int slot)
{
    return &resumer->saved[slot - resumer->first_slot];
}

/* The copy has the phase's markers and stores, which tell what is what. */
static void find_in_copy(struct resumer *resumer, LLVMValueRef resumption)
{
    for_each_instruction_in (instruction, resumption) {
        if (slot_stored_by(instruction) >= resumer->first_slot) {
            saved_in(resumer, slot_stored_by(instruction))->in_resumption = value_stored_in_slot(instruction);
            LLVMInstructionEraseFromParent(instruction);
        } else if (calls_prefix(instruction, SITE)) {
            const struct site *site =
                &resumer->sites[LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, SITE_INDEX)) -
                                resumer->first_site];
            LLVMBasicBlockRef next =
                LLVMGetSuccessor(LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction)), 1);
            resumer->starts[site->number] =
                has_result(site) ? LLVMGetSuccessor(LLVMGetBasicBlockTerminator(next), 0) : next;
            for (unsigned i = SITE_FIRST_SAVED; i < LLVMGetNumArgOperands(instruction); i++)
                LLVMSetOperand(instruction, i, LLVMGetUndef(LLVMTypeOf(LLVMGetOperand(instruction, i))));
        }
    }
}

static void drop_what_was_for_the_copy(const struct resumer *resumer, LLVMValueRef phase)
{
    for_each_instruction_in (instruction, phase) {
        int slot = slot_stored_by(instruction);
        if (calls_prefix(instruction, LINEAR_GUESS))
            replace_and_erase(instruction, LLVMGetOperand(instruction, 0));
        else if (slot >= resumer->first_slot && saved_in(resumer, slot)->is_saved_by_sites)
            LLVMInstructionEraseFromParent(instruction);
    }
}

static LLVMValueRef load_saved(LLVMBuilderRef builder, const void *context)
{
    const struct saved *saved = context;
    LLVMValueRef value = build_slot_load(builder, &saved->resumer->plan->phases, saved->slot);
    return is_worth_a_guess(saved->resumer, value, saved->shape)
               ? build_guess(saved->resumer, value, saved->shape)
               : value;
}

static void restore_values(struct resumer *resumer, LLVMValueRef resumption, LLVMBasicBlockRef prologue)
{
    struct crossing *crossings = find_crossings(resumption, resumer->starts);
    for_each_item (crossing, crossings)
        if (can_recompute(crossing->value))
            move_to_prologue(resumer->builder, crossing->value, prologue);
    crossings_free(crossings);
    for_each_item (saved, resumer->saved) {
        if (saved->is_early) {
            position_before(resumer->builder, LLVMGetBasicBlockTerminator(prologue));
            LLVMReplaceAllUsesWith(saved->in_resumption,
                                   build_slot_load(resumer->builder, &resumer->plan->phases, saved->slot));
        } else {
            reload_at_uses(resumer->builder, saved->in_resumption, load_saved, saved);
            build_slot_store(resumer->builder, saved->slot, saved->in_resumption);
        }
    }
}

/* The block through which the lanes of a site go on. */
static LLVMBasicBlockRef add_landing(struct resumer *resumer, const struct site *site, LLVMValueRef result)
{
    LLVMBuilderRef builder = resumer->builder;
    LLVMBasicBlockRef start = resumer->starts[site->number];
    LLVMBasicBlockRef landing = LLVMInsertBasicBlockInContext(resumer->compilation->context, start, "");
    LLVMPositionBuilderAtEnd(builder, landing);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each site has an entry */
    if (resumer->result_slots[site->number] != NO_SLOT)
        build_slot_store(builder, resumer->result_slots[site->number],
                         site->reason == HEDDLE_PARKED_AT_BALLOT
                             ? result
                             : LLVMBuildTrunc(builder, result, resumer->compilation->i32, ""));
    LLVMBuildStore(builder, emit_i32(resumer->compilation, NO_SITE), resumer->target);
    LLVMBuildBr(builder, start);
    return landing;
}

/* The loop directly inside `loop` that holds the node, or NO_NODE. */
static int inner_loop_with(const struct graph *graph, int loop, int node)
{
    int inner = NO_NODE;
    for (int each = graph->nodes[node].loop; each != loop; each = graph->nodes[each].outer_loop)
        inner = each;
    return inner;
}

static void add_undefined_entry(LLVMBasicBlockRef header, LLVMBasicBlockRef from)
{
    for_each_phi (phi, header)
        LLVMAddIncoming(phi, &(LLVMValueRef){LLVMGetUndef(LLVMTypeOf(phi))}, &from, 1);
}

/* Ends `block` with branches that send lanes towards the sites from `first` to before `end`, which are those
 * of the loop, and the rest to `others`. Lanes enter a loop by its header, so the loops stay as they were,
 * and lanes meet again where they did. */
static void route_to_sites(struct resumer *resumer, const struct graph *graph, int loop,
                           const int *site_nodes, int first, int end, LLVMBasicBlockRef block,
                           LLVMBasicBlockRef others)
{
    struct compilation *compilation = resumer->compilation;
    LLVMBuilderRef builder = resumer->builder;
    while (first < end) {
        int inner = inner_loop_with(graph, loop, site_nodes[first]), next = first + 1;
        while (inner != NO_NODE && next < end && loop_contains(graph, inner, site_nodes[next]))
            next++;
        LLVMBasicBlockRef way = inner == NO_NODE ? resumer->landings[first] : graph->nodes[inner].block;
        LLVMBasicBlockRef rest =
            next < end ? LLVMInsertBasicBlockInContext(compilation->context, way, "") : others;
        LLVMPositionBuilderAtEnd(builder, block);
        LLVMValueRef target = LLVMBuildLoad2(builder, compilation->i32, resumer->target, "");
        if (rest)
            LLVMBuildCondBr(builder,
                            LLVMBuildICmp(builder, LLVMIntSLT, target, emit_i32(compilation, next), ""), way,
                            rest);
        else
            LLVMBuildBr(builder, way);
        if (inner != NO_NODE) {
            LLVMBasicBlockRef body = split_block_before(first_after_phis(way));
            LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(way));
            add_undefined_entry(way, block);
            route_to_sites(resumer, graph, inner, site_nodes, first, next, way, body);
        }
        first = next;
        block = rest;
    }
}

static LLVMValueRef make_resumption(struct resumer *resumer, LLVMValueRef phase)
{
    struct compilation *compilation = resumer->compilation;
    LLVMValueRef draft = clone_reachable_code(phase, "heddle.draft");
    LLVMBasicBlockRef prologue = add_prologue(draft);
    find_in_copy(resumer, draft);
    restore_values(resumer, draft, prologue);

    struct graph graph = graph_of(draft);
    int *site_nodes = NULL;
    position_before(resumer->builder, first_in_function(draft));
    resumer->target = LLVMBuildAlloca(resumer->builder, compilation->i32, "");
    LLVMBuildStore(resumer->builder, emit_call_to(compilation, RESUMED_SITE, compilation->i32, NO_VALUES),
                   resumer->target);
    LLVMValueRef result = emit_call_to(compilation, RESUMED_RESULT, compilation->i64, NO_VALUES);
    for_each_item (site, resumer->sites) {
        arrput(site_nodes, node_of_block(&graph, resumer->starts[site->number]));
        arrput(resumer->landings, add_landing(resumer, site, result));
    }
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(prologue));
    route_to_sites(resumer, &graph, NO_NODE, site_nodes, 0, (int)arrlen(site_nodes), prologue, NULL);
    arrfree(site_nodes);
    graph_free(&graph);

    LLVMValueRef resumption = clone_reachable_code(draft, "heddle.resumption");
    LLVMDeleteFunction(draft);
    run_llvm_passes(compilation, resumption, "mem2reg,adce,loop-simplify,lcssa");
    return resumption;
}

void make_resumable(struct compilation *compilation, struct plan *plan, int phase, struct premises premises)
{
    LLVMValueRef function = plan->phases.functions[phase];
    struct resumer resumer = {.compilation = compilation,
                              .builder = compilation->builder,
                              .plan = plan,
                              .sites = list_sites(compilation, &plan->analyses[phase].schedule.graph, phase),
                              .first_site = arrlen(plan->sites),
                              .first_slot = (int)arrlen(plan->phases.slot_types)};
    if (!resumer.sites)
        return;
    add_ways_out(&resumer, function, &premises);
    plan->resumptions[phase] = make_resumption(&resumer, function);
    drop_what_was_for_the_copy(&resumer, function);
    run_llvm_passes(compilation, function, "loop-simplify,lcssa");
    for_each_item (site, resumer.sites)
        arrput(plan->sites, *site);
    arrfree(resumer.sites);
    arrfree(resumer.saved);
    arrfree(resumer.stops);
    arrfree(resumer.starts);
    arrfree(resumer.result_slots);
    arrfree(resumer.landings);
}
