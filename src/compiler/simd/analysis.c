#include "compiler/simd/analysis.h"

#include <string.h>

#include "compiler/simd/phases.h"
#include "compiler/simd/primitives.h"
#include "compiler/simd/resumption.h"
#include "compiler/support/call_graph.h"

struct derivation derivation_of(const struct analysis *analysis, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return (struct derivation){.shape = shape_of_constant(value)};
    struct derived_value *derivations = analysis->derivations;
    ptrdiff_t found = hmgeti(derivations, value);
    return found < 0 ? (struct derivation){0} : derivations[found].value;
}

bool is_seed(LLVMValueRef instruction)
{
    return is_call_to(instruction, SEED_COLUMN) || is_call_to(instruction, SEED_ROW) ||
           is_call_to(instruction, SEED_LANE) || is_call_to(instruction, SEED_VECTOR) ||
           is_call_to(instruction, SEED_BLOCK);
}

struct shape shape_of_seed(const struct geometry *geometry, const char *name)
{
    if (strcmp(name, SEED_VECTOR) == 0 || strcmp(name, SEED_BLOCK) == 0 || geometry->lanes == 1)
        return UNIFORM_SHAPE;
    struct shape shape = {.spread = SPREAD_LINEAR, .per_segment = geometry->segments > 1};
    if (strcmp(name, SEED_ROW) == 0)
        return shape;
    bool starts_at_zero =
        strcmp(name, SEED_LANE) == 0 ? geometry->segments == 1 : geometry->vectors_per_row == 1;
    shape.stride = 1;
    shape.zeros = starts_at_zero ? 32 : (unsigned)__builtin_ctz(geometry->segment_lanes);
    shape.exact[VIEW_SIGNED] = shape.exact[VIEW_UNSIGNED] = true;
    return shape;
}

static struct shape shape_of_phi(const struct analysis *analysis, LLVMValueRef phi, int node)
{
    if (analysis->schedule.visits[node].joins_lanes)
        return VARYING_SHAPE;
    struct shape shape = shape_of(analysis, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (!LLVMIsUndef(LLVMGetIncomingValue(phi, i)))
            shape = join_shapes(shape, shape_of(analysis, LLVMGetIncomingValue(phi, i)));
    return shape.spread == SPREAD_UNKNOWN ? UNIFORM_SHAPE : shape;
}

/* Without a race, threads that read one address read one value, until one of them has observed another. */
static struct shape shape_of_load(const struct analysis *analysis, const struct premises *premises,
                                  LLVMValueRef load)
{
    struct shape address = shape_of(analysis, address_of(load));
    if (!is_flat(address) || (is_ordered_access(load) && (!premises->geometry || address.per_segment)))
        return VARYING_SHAPE;
    return (struct shape){.spread = SPREAD_LINEAR, .per_segment = address.per_segment};
}

static struct shape shape_of_warp_operation(const struct analysis *analysis, LLVMValueRef call)
{
    bool differs = calls_primitive(call, PRIMITIVE_SHUFFLE) &&
                   !is_uniform(shape_of(analysis, LLVMGetOperand(call, 1))) &&
                   !is_uniform(shape_of(analysis, LLVMGetOperand(call, 2)));
    return differs ? VARYING_SHAPE : UNIFORM_SHAPE;
}

static struct shape shape_of_guess(LLVMValueRef call)
{
    return (struct shape){.spread = SPREAD_LINEAR,
                          .stride = LLVMConstIntGetSExtValue(LLVMGetOperand(call, 1)),
                          .per_segment = !LLVMIsNull(LLVMGetOperand(call, 2)),
                          .guarded = true};
}

static bool depends_on_time(LLVMValueRef instruction)
{
    return is_warp_operation(instruction) ||
           (LLVMIsALoadInst(instruction) && !metadata_of(instruction, "invariant.load"));
}

static struct shape shape_of_source(const struct analysis *analysis, const struct premises *premises,
                                    LLVMValueRef instruction, int node)
{
    int slot = slot_loaded_by(instruction);
    if (slot >= 0)
        return premises->slots[slot].spread == SPREAD_UNKNOWN ? UNIFORM_SHAPE : premises->slots[slot];
    if (LLVMIsAPHINode(instruction))
        return shape_of_phi(analysis, instruction, node);
    if (LLVMIsALoadInst(instruction))
        return shape_of_load(analysis, premises, instruction);
    if (calls_prefix(instruction, SITE))
        return UNIFORM_SHAPE;
    if (calls_prefix(instruction, LINEAR_GUESS))
        return shape_of_guess(instruction);
    if (premises->geometry && is_seed(instruction))
        return shape_of_seed(premises->geometry, name_of(callee_of(instruction)));
    if (premises->geometry && is_warp_operation(instruction))
        return shape_of_warp_operation(analysis, instruction);
    return premises->geometry && premises->geometry->lanes == 1 ? UNIFORM_SHAPE : VARYING_SHAPE;
}

static bool compares_linear_values(const struct analysis *analysis, LLVMValueRef condition)
{
    return LLVMIsAICmpInst(condition) &&
           shape_of(analysis, LLVMGetOperand(condition, 0)).spread == SPREAD_LINEAR &&
           shape_of(analysis, LLVMGetOperand(condition, 1)).spread == SPREAD_LINEAR;
}

static struct derivation derive(const struct analysis *analysis, const struct premises *premises,
                                LLVMValueRef instruction, int node)
{
    if (!is_pure(instruction) || is_seed(instruction))
        return (struct derivation){.shape = shape_of_source(analysis, premises, instruction, node)};
    struct shape *operands = NULL;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        arrput(operands, shape_of(analysis, LLVMGetOperand(instruction, i)));
    struct derivation derivation = derive_shape(
        instruction, operands, premises->geometry ? premises->geometry->segment_lanes : 1, premises->layout);
    if (derivation.shape.spread == SPREAD_VARYING && LLVMIsASelectInst(instruction) &&
        compares_linear_values(analysis, LLVMGetOperand(instruction, 0)))
        derivation = derive_edge_selection(shape_of(analysis, LLVMGetOperand(instruction, 1)),
                                           shape_of(analysis, LLVMGetOperand(instruction, 2)));
    arrfree(operands);
    return derivation;
}

static bool update_shapes(struct analysis *analysis, const struct premises *premises)
{
    bool changed = false;
    for (int n = 0; n < analysis->schedule.graph.count; n++) {
        const struct node *node = &analysis->schedule.graph.nodes[n];
        bool is_late = analysis->late[n];
        for_each_instruction (instruction, node->block) {
            struct derivation derivation = derive(analysis, premises, instruction, n);
            is_late = is_late || (premises->parts_threads && premises->parts_threads(instruction));
            if (is_late && depends_on_time(instruction) &&
                (!premises->geometry || premises->geometry->lanes > 1))
                derivation.shape = VARYING_SHAPE;
            changed |= !same_shapes(derivation.shape, shape_of(analysis, instruction));
            hmput(analysis->derivations, instruction, derivation);
        }
        if (arrlen(node->successors) == 2 &&
            !is_uniform(shape_of(analysis, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)))))
            analysis->schedule.visits[n].branch_diverges = true;
    }
    return changed;
}

struct analysis analyze_phase(LLVMValueRef phase, const struct premises *premises)
{
    struct analysis analysis = {.schedule = schedule_of(phase)};
    const struct graph *graph = &analysis.schedule.graph;
    analysis.late = premises->parts_threads ? nodes_entered_after(graph, premises->parts_threads)
                                            : zeroed_array(graph->count, sizeof *analysis.late);
    hmput(analysis.derivations, phase, (struct derivation){0}); /* looking into an empty table allocates */
    for (bool changed = true; changed;) {
        changed = update_shapes(&analysis, premises);
        while (update_schedule(&analysis.schedule))
            changed = true;
    }
    return analysis;
}

void analysis_free(struct analysis *analysis)
{
    schedule_free(&analysis->schedule);
    hmfree(analysis->derivations);
    arrfree(analysis->late);
}
