#include "compiler/simd/costs.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "compiler/simd/load_groups.h"
#include "compiler/simd/primitives.h"
#include "compiler/simd/sites.h"
#include "compiler/simd/wait_loops.h"
#include "compiler/support/symbols.h"

static const double iterations_per_loop = 8;
static const double chance_of_match = 0.125;
static const double vector_overhead = 4; /* of an operation on all lanes, against one on a scalar */
static const double idle_lanes_in_divergent_loop = 2;
/* Vectors get the benefit of the doubt: they lose little where they lose, and win much where they win. */
static const double margin = 1.25;
/* Gathers and transpositions gain nothing from a second register for each value, and need the room. */
static const double most_scattered_share = 0.25;

/* An estimate is not trusted to be closer than this. */
static const double widest_error = 8;
/* What LLVM's vectorizer gains on one thread's loop. */
static const double gain_of_simd_loop = 4;

static const struct {
    double simple, access, chased_load, carried_real, division, division_by_constant, math,
        unpredictable_branch;
    double strided_access; /* what is contiguous across threads jumps about in one thread's loop */
} scalar = {0.25, 0.4, 4, 2, 4, 1, 20, 1, 2.6};

static const struct {
    double gathered, further_word, lane_by_lane;
} per_lane = {1.2, 0.2, 2.5};

struct estimate {
    const struct compilation *compilation;
    const struct analysis *analysis;
    double lanes;
    bool is_narrowed;
    /* Of a narrowed team's current outermost loop. */
    double broken_share; /* the vectors that lie across the end of a row */
    bool is_plain;
    function_set gathered;
};

static bool is_real(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind =
        LLVMGetTypeKind(LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

/* Those that one thread's value takes. */
static double registers_of(const struct estimate *estimate, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return 1;
    uint64_t registers = howmany(LLVMSizeOfTypeInBits(estimate->compilation->layout, type),
                                 estimate->compilation->target->register_bits);
    return (double)registers;
}

/* Of moving a stretch of records, for each field. */
static double cost_of_field(const struct estimate *estimate, int64_t fields)
{
    return (estimate->compilation->target->permutes_two_registers ? 2 : 3) * (double)fields / estimate->lanes;
}

static struct cost cost_of_gather(struct estimate *estimate, LLVMValueRef load)
{
    struct load_group group =
        take_load_group(estimate->compilation, estimate->analysis, load, &estimate->gathered);
    double taking_apart = group.count / estimate->lanes;
    if (is_stretch(&group, shape_of(estimate->analysis, address_of(load))))
        return (struct cost){.vector = group.words * cost_of_field(estimate, group.words) + taking_apart};
    double moving = per_lane.gathered + per_lane.further_word * (group.words - 1);
    return (struct cost){.vector = moving + taking_apart, .scattered = moving};
}

static struct cost cost_in_vectors(struct estimate *estimate, LLVMValueRef access, bool in_loop)
{
    const struct compilation *compilation = estimate->compilation;
    if (set_has(estimate->gathered, access))
        return (struct cost){0};
    if (is_loaded_by_lane(compilation, estimate->analysis, access))
        return cost_of_gather(estimate, access);
    enum pattern pattern = pattern_of(compilation, estimate->analysis, access);
    if (pattern == PATTERN_SCATTERED) {
        double cost = has_gathers(compilation, access) ? per_lane.gathered : per_lane.lane_by_lane;
        return (struct cost){.vector = cost, .scattered = cost};
    }
    double stalls = pattern != PATTERN_FLAT && in_loop ? scalar.strided_access : 0;
    if (pattern != PATTERN_FIELD)
        return (struct cost){.vector = 2 / estimate->lanes, .stalls = stalls};
    int64_t fields =
        shape_of(estimate->analysis, address_of(access)).stride / accessed_bytes(compilation, access);
    return (struct cost){.vector = cost_of_field(estimate, fields),
                         .scattered = cost_of_field(estimate, fields),
                         .stalls = stalls / (double)fields};
}

/* A loop's sums wait for the turn before, but not for each other. */
static bool is_first_carried_real(const struct graph *graph, int node, LLVMValueRef phi)
{
    if (!is_loop_header(graph, node))
        return false;
    for_each_phi (other, graph->nodes[node].block)
        if (is_real(other))
            return other == phi;
    return false;
}

/* The next turn has to wait for it, as in a walk down a list. A vector has many such walks under way. */
static bool is_chased(const struct graph *graph, LLVMValueRef load)
{
    for_each_use (use, load) {
        int node = node_of(graph, LLVMGetUser(use));
        if (LLVMIsAPHINode(LLVMGetUser(use)) && node == graph->nodes[node_of(graph, load)].loop)
            return true;
    }
    return false;
}

static int depth_of(const struct estimate *estimate, int node)
{
    const struct node *nodes = estimate->analysis->schedule.graph.nodes;
    int depth = 0;
    for (int loop = nodes[node].loop; loop != NO_NODE; loop = nodes[loop].outer_loop)
        depth++;
    return depth;
}

static struct cost cost_of_access(struct estimate *estimate, LLVMValueRef instruction, int node)
{
    struct cost cost =
        cost_in_vectors(estimate, instruction, depth_of(estimate, node) > estimate->is_narrowed);
    if (shape_of(estimate->analysis, address_of(instruction)).guarded)
        cost.vector += estimate->broken_share * per_lane.gathered;
    cost.stalls += is_chased(&estimate->analysis->schedule.graph, instruction) ? scalar.chased_load : 0;
    cost.scalar = scalar.access * registers_of(estimate, accessed_type(instruction));
    return cost;
}

static struct cost cost_of(struct estimate *estimate, LLVMValueRef instruction, int node)
{
    const struct schedule *schedule = &estimate->analysis->schedule;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore)
        return cost_of_access(estimate, instruction, node);
    if (is_loop_marker(instruction) ||
        (opcode == LLVMBr && is_loop_marker(LLVMGetPreviousInstruction(instruction))))
        return (struct cost){0};
    if (opcode == LLVMBr && schedule->visits[node].branch_diverges)
        return (struct cost){.vector = vector_overhead * scalar.unpredictable_branch / estimate->lanes,
                             .scalar = scalar.simple,
                             .stalls = scalar.unpredictable_branch - scalar.simple};

    /* One thread would divide once for each row (cpu/steady_quotients.c). */
    if (is_division(instruction) && estimate->broken_share > 0 &&
        shape_of(estimate->analysis, instruction).guarded)
        return (struct cost){.vector = scalar.division / estimate->lanes + estimate->broken_share,
                             .scalar = estimate->broken_share};

    double cost = scalar.simple;
    if (opcode == LLVMPHI)
        cost = is_first_carried_real(&schedule->graph, node, instruction) ? scalar.carried_real : 0;
    else if (opcode == LLVMGetElementPtr || opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc)
        cost = 0;
    else if (is_division(instruction) && LLVMIsAConstant(LLVMGetOperand(instruction, 1)))
        cost = scalar.division_by_constant;
    else if (opcode == LLVMFDiv || is_division(instruction) || calls_prefix(instruction, "llvm.sqrt."))
        cost = scalar.division;
    else if (calls_prefix(instruction, SLEEF_PREFIX))
        cost = scalar.math;
    else if (opcode == LLVMAtomicRMW && is_uniform(shape_of(estimate->analysis, address_of(instruction))) &&
             estimate->lanes > 1)
        return (struct cost){.vector = scalar.math / estimate->lanes, .stalls = scalar.math};
    else if (is_warp_operation(instruction))
        return (struct cost){0}; /* a reduction's last steps; other kernels that have one get no choice */
    else if (!is_pure(instruction) && opcode != LLVMBr && opcode != LLVMRet && !is_phase_marker(instruction))
        return (struct cost){.vector = per_lane.lane_by_lane};
    return (struct cost){.vector = vector_overhead * cost / estimate->lanes,
                         .scalar = cost * registers_of(estimate, LLVMTypeOf(instruction))};
}

/* A loop that deals out work has a linear counter, and only its last turn is ragged. */
static bool is_ragged(const struct analysis *analysis, int header)
{
    if (!analysis->schedule.visits[header].loop_diverges)
        return false;
    for_each_phi (phi, analysis->schedule.graph.nodes[header].block)
        if (llabs(shape_of(analysis, phi).stride) == 1)
            return false;
    return true;
}

static bool is_simd_loop(const struct graph *graph, int header)
{
    for_each_item (from, graph->nodes[header].predecessors)
        if (asks_for_vectors(LLVMGetBasicBlockTerminator(graph->nodes[*from].block)))
            return true;
    return false;
}

/* Whether the loop is the innermost, and has nothing that keeps LLVM from vectorizing it. */
static bool is_plain_loop(const struct estimate *estimate, int header)
{
    const struct graph *graph = &estimate->analysis->schedule.graph;
    for (int n = header; n < graph->nodes[header].loop_end; n++) {
        for_each_instruction (instruction, graph->nodes[n].block) {
            bool is_access = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
            if (graph->nodes[n].loop != header || is_first_carried_real(graph, n, instruction) ||
                (is_access
                     ? pattern_of(estimate->compilation, estimate->analysis, instruction) == PATTERN_SCATTERED
                     : !is_pure(instruction) && !LLVMIsAPHINode(instruction) &&
                           !LLVMIsABranchInst(instruction)))
                return false;
        }
    }
    return true;
}

/* Each quotient of a linear value is one more dimension of a `collapse`, and the more of those there are, the
 * shorter are the rows. */
static double broken_share_of(const struct estimate *estimate, int header)
{
    static const double row_lengths[] = {INFINITY, 1024, 96, 16};
    const struct graph *graph = &estimate->analysis->schedule.graph;
    function_set divisors = NULL;
    for (int n = header; n < graph->nodes[header].loop_end; n++)
        for_each_instruction (instruction, graph->nodes[n].block)
            if (is_division(instruction) && shape_of(estimate->analysis, instruction).guarded)
                set_add(&divisors, LLVMGetOperand(instruction, 1));
    double length = row_lengths[MIN((size_t)hmlen(divisors), COUNT_OF(row_lengths) - 1)];
    hmfree(divisors);
    return MIN(estimate->lanes / length, 1);
}

/* How much faster the node is on one lane than its instructions suggest. */
static double gain_of_loop_vectorizer(const struct estimate *estimate, int node)
{
    const struct graph *graph = &estimate->analysis->schedule.graph;
    int loop = graph->nodes[node].loop;
    if (loop == NO_NODE || !estimate->is_narrowed)
        return 1;
    return is_simd_loop(graph, loop) || (estimate->is_plain && estimate->broken_share > 0) ? gain_of_simd_loop
                                                                                           : 1;
}

/* Only of a loop that does nothing but compute. One that waits for memory anyway hardly notices a spill. */
static double carried_bytes(const struct estimate *estimate, int header)
{
    const struct graph *graph = &estimate->analysis->schedule.graph;
    for (int n = header; n < graph->nodes[header].loop_end; n++)
        for_each_instruction (instruction, graph->nodes[n].block)
            if (LLVMIsALoadInst(instruction) && !is_uniform(shape_of(estimate->analysis, instruction)))
                return 0;
    double bytes = 0;
    for_each_phi (phi, graph->nodes[header].block)
        if (shape_of(estimate->analysis, phi).spread == SPREAD_VARYING)
            bytes += (double)LLVMABISizeOfType(estimate->compilation->layout, LLVMTypeOf(phi));
    return bytes;
}

static void add_node(struct cost *total, struct estimate *estimate, int node, double turns)
{
    const struct node *nodes = estimate->analysis->schedule.graph.nodes;
    if (estimate->is_narrowed && nodes[node].loop == node && nodes[node].outer_loop == NO_NODE) {
        estimate->broken_share = broken_share_of(estimate, node);
        estimate->is_plain = is_plain_loop(estimate, node);
    }
    double idleness = 1, gain = gain_of_loop_vectorizer(estimate, node);
    for (int loop = nodes[node].loop; loop != NO_NODE; loop = nodes[loop].outer_loop) {
        turns *= iterations_per_loop;
        if (is_ragged(estimate->analysis, loop))
            idleness = idle_lanes_in_divergent_loop;
    }
    if (is_loop_header(&estimate->analysis->schedule.graph, node))
        total->carried = MAX(total->carried, carried_bytes(estimate, node));
    for_each_instruction (instruction, nodes[node].block) {
        struct cost cost = cost_of(estimate, instruction, node);
        total->vector += turns * idleness * cost.vector;
        total->scattered += turns * idleness * cost.scattered;
        total->scalar += turns * cost.scalar / gain;
        total->stalls += turns * cost.stalls;
    }
}

/* Whether the condition has this outcome only if two integers are equal. */
static bool needs_equality(LLVMValueRef condition, bool outcome)
{
    if (LLVMIsAICmpInst(condition))
        return LLVMGetICmpPredicate(condition) == (outcome ? LLVMIntEQ : LLVMIntNE);
    bool needs_both =
        LLVMIsASelectInst(condition)
            ? LLVMGetOperand(condition, 1 + outcome) == LLVMConstInt(LLVMTypeOf(condition), !outcome, false)
            : LLVMGetInstructionOpcode(condition) == (outcome ? LLVMAnd : LLVMOr);
    return needs_both && needs_equality(LLVMGetOperand(condition, 0), outcome);
}

/* An array: how likely each node is. What follows a match of a varying value, as in a search, is rare. */
static double *estimate_chances(const struct schedule *schedule)
{
    const struct graph *graph = &schedule->graph;
    double *chances = zeroed_array(graph->count, sizeof *chances);
    chances[0] = 1;
    for (int n = 1; n < graph->count; n++) {
        int above = graph->nodes[n].dominator;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(graph->nodes[above].block);
        bool is_rare = arrlen(graph->nodes[n].predecessors) == 1 && schedule->visits[above].branch_diverges &&
                       graph->nodes[n].loop == graph->nodes[above].loop &&
                       needs_equality(LLVMGetCondition(branch), graph->nodes[above].successors[0] == n);
        chances[n] = chances[above] * (is_rare ? chance_of_match : 1);
    }
    return chances;
}

static bool awaits_phase(LLVMValueRef instruction)
{
    return phase_awaited_by(instruction) >= 0;
}

/* Phases are numbered in program order, so a loop with a barrier goes from one back to an earlier one. */
static bool *find_repeated_phases(const struct plan *plan)
{
    LLVMValueRef *phases = plan->phases.functions;
    bool *repeats = zeroed_array(arrlen(phases), sizeof *repeats);
    for (int phase = 0; phase < arrlen(phases); phase++)
        for (LLVMValueRef at = phases[phase] ? first_in_function(phases[phase]) : NULL; at;
             at = next_in_function(at))
            for (int inside = phase_awaited_by(at); inside >= 0 && inside <= phase; inside++)
                repeats[inside] = true;
    return repeats;
}

struct cost cost_of_plan(const struct compilation *compilation, const struct plan *plan, bool is_narrowed)
{
    struct cost total = {0};
    bool *repeats = find_repeated_phases(plan);
    for_each_item (analysis, plan->analyses) {
        if (analysis->schedule.graph.count == 0)
            continue;
        double *chances = estimate_chances(&analysis->schedule);
        bool *goes_on = repeats[analysis - plan->analyses]
                            ? nodes_leading_to(&analysis->schedule.graph, awaits_phase)
                            : NULL;
        struct estimate estimate = {compilation, analysis, .lanes = plan->geometry.lanes,
                                    .is_narrowed = is_narrowed};
        for (int n = 0; n < analysis->schedule.graph.count; n++)
            if (!analysis->schedule.visits[n].ends_in_failure)
                add_node(&total, &estimate, n,
                         chances[n] * (goes_on && goes_on[n] ? iterations_per_loop : 1));
        hmfree(estimate.gathered);
        arrfree(goes_on);
        arrfree(chances);
    }
    arrfree(repeats);
    return total;
}

static bool is_faster_alone(struct cost cost)
{
    return cost.vector > margin * (cost.scalar + cost.stalls);
}

/* Vectors that mostly gather gain too little to pay for a private copy in each lane. */
bool should_reduce_alone(struct cost cost)
{
    return is_faster_alone(cost) || cost.scattered > cost.vector / 2;
}

/* Fewer lanes are of use only if the carried values then stay in registers. */
static unsigned lanes_that_fit(const struct compilation *compilation, struct cost cost, unsigned lanes)
{
    double register_bytes = (double)compilation->target->register_bits / CHAR_BIT;
    double room = compilation->target->vector_registers * register_bytes;
    for (unsigned fewer = lanes; fewer >= MIN_LANES; fewer /= 2)
        if (cost.carried * fewer <= room && (fewer == lanes || cost.own_bytes < register_bytes))
            return fewer;
    return cost.own_bytes >= register_bytes ? 1 : lanes;
}

struct width choose_lanes(const struct compilation *compilation, struct cost cost, unsigned lanes,
                          unsigned most)
{
    unsigned one_register = MAX(compilation->target->register_bits / (CHAR_BIT * sizeof(float)), MIN_LANES);
    unsigned fewer = MIN(lanes, one_register), chosen = lanes;
    if (is_faster_alone(cost))
        chosen = 1;
    else if (cost.scattered > most_scattered_share * cost.vector)
        chosen = fewer;
    else if (cost.carried > 0)
        chosen = lanes_that_fit(compilation, cost, lanes);
    bool might_go_alone = cost.scalar < widest_error * cost.vector;
    return (struct width){chosen, .others = (most | lanes | fewer | might_go_alone) & ~chosen};
}
