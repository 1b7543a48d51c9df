#include "compiler/simd/sites.h"

#include <sys/param.h>

#include "compiler/simd/primitives.h"
#include "compiler/support/emit.h"

#define PARKS "heddle.parks"

enum { BARRIER_ID, BARRIER_THREADS };

static bool has_count(LLVMValueRef barrier)
{
    return !LLVMIsNull(LLVMGetOperand(barrier, BARRIER_THREADS));
}

/* A bit for each number that it may have. */
static uint32_t ids_of(LLVMValueRef barrier)
{
    LLVMValueRef id = LLVMIsAConstantInt(LLVMGetOperand(barrier, BARRIER_ID));
    return id ? UINT32_C(1) << LLVMConstIntGetZExtValue(id) % HEDDLE_BARRIER_COUNT : UINT32_MAX;
}

/* Warps meet at a barrier by its number, also if only some of them give a count. */
void separate_counted_barriers(struct compilation *compilation, LLVMValueRef region)
{
    uint32_t counted_ids = 0;
    for_each_instruction_in (instruction, region)
        if (is_barrier(instruction) && has_count(instruction))
            counted_ids |= ids_of(instruction);
    for_each_instruction_in (instruction, region) {
        if (!is_barrier(instruction) || !(ids_of(instruction) & counted_ids))
            continue;
        emit_before(compilation, instruction);
        emit_call_to(
            compilation, COUNTED_BARRIER, compilation->void_type,
            VALUES(LLVMGetOperand(instruction, BARRIER_ID), LLVMGetOperand(instruction, BARRIER_THREADS)));
        LLVMInstructionEraseFromParent(instruction);
    }
}

bool might_park(LLVMValueRef instruction)
{
    return is_call_to(instruction, LOOP_TURN) || is_call_to(instruction, COUNTED_BARRIER) ||
           is_exchange(instruction);
}

bool is_parking_operation(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && metadata_of(instruction, PARKS);
}

struct flagging {
    const struct schedule *schedule;
    bool *reaches_exchange; /* of each node */
    bool has_parking;
};

/* Whether lanes may be elsewhere while the node runs: at a node that `wanted` flags, or anywhere without it.
 */
static bool may_leave_lanes_at(const struct schedule *schedule, int node, const bool *wanted)
{
    const struct graph *graph = &schedule->graph;
    for (int n = node; n != NO_NODE;
         n = is_loop_header(graph, n) ? graph->nodes[n].outer_loop : graph->nodes[n].loop) {
        for_each_item (waiting, schedule->visits[n].pending)
            if (!wanted || (*waiting != LOOP_END && wanted[*waiting]))
                return true;
        for (int inside = n; schedule->visits[n].loop_diverges && inside < graph->nodes[n].loop_end; inside++)
            for_each_item (to, graph->nodes[inside].successors)
                if (!loop_contains(graph, n, *to) && (!wanted || wanted[*to]))
                    return true;
    }
    return false;
}

/* Lanes that go on to exit, or to a barrier, without any warp operation will never take part in this one. But
 * once lanes can be parked, those that are missing may be anywhere. */
static bool may_be_incomplete(const struct flagging *flagging, int node)
{
    return may_leave_lanes_at(flagging->schedule, node,
                              flagging->has_parking ? NULL : flagging->reaches_exchange);
}

static bool flag_in_node(struct flagging *flagging, int node, bool is_late)
{
    const struct node *place = &flagging->schedule->graph.nodes[node];
    LLVMValueRef active_mask = NULL;
    bool has_flagged = false;
    for_each_instruction (instruction, place->block) {
        bool parks = is_call_to(instruction, COUNTED_BARRIER) ||
                     (is_call_to(instruction, LOOP_TURN) && place->loop != NO_NODE) ||
                     (is_exchange(instruction) && LLVMGetOperand(instruction, 0) != active_mask &&
                      (is_late || may_be_incomplete(flagging, node)));
        if (calls_primitive(instruction, PRIMITIVE_ACTIVE_MASK))
            active_mask = instruction;
        if (!parks)
            continue;
        has_flagged |= !is_parking_operation(instruction);
        set_metadata(instruction, PARKS, LLVMMDNodeInContext(LLVMGetValueContext(instruction), NULL, 0));
        flagging->has_parking = is_late = true;
        active_mask = NULL;
    }
    return has_flagged;
}

bool flag_parking_operations(const struct analysis *analysis, bool starts_apart)
{
    const struct graph *graph = &analysis->schedule.graph;
    struct flagging flagging = {&analysis->schedule, nodes_leading_to(graph, is_exchange), false};
    bool has_flagged = false;
    for (bool changed = true; changed; has_flagged |= changed) {
        bool *late = nodes_entered_after(graph, is_parking_operation), had_parking = flagging.has_parking;
        changed = false;
        for (int n = 0; n < graph->count; n++)
            changed |= flag_in_node(&flagging, n, starts_apart || late[n]);
        arrfree(late);
        if (!changed && flagging.has_parking == had_parking)
            break;
    }
    arrfree(flagging.reaches_exchange);
    return has_flagged;
}

/* How much depends on the lanes of a warp being together. For a loop it is only speed. NVIDIA's GPUs do not
 * promise it, but older code counts on it. OpenCL and HIP do promise it, and not that a lane gets on while
 * another of its sub-group waits. */
enum need { NEEDS_NOTHING, NEEDS_COMPANY, NEEDS_LOCKSTEP, NEEDS_CONVERGENCE, NEED_COUNT };

/* Where lanes of the warp may have stayed behind, on the way to some point. */
struct lag {
    uint64_t sites;
    bool is_news_to[NEED_COUNT]; /* no site has waited for them since */
};

struct listing {
    const struct graph *graph;
    bool lanes_reconverge;
    int phase;
    struct site *sites;
    struct lag *lag_after; /* of each node */
    enum need *loop_needs; /* of each header */
};

static enum need need_of(const struct listing *listing, LLVMValueRef instruction)
{
    if (calls_primitive(instruction, PRIMITIVE_ACTIVE_MASK) && listing->lanes_reconverge)
        return NEEDS_CONVERGENCE;
    bool is_private = is_ordered_access(instruction) && points_into_frame(address_of(instruction));
    return counts_on_lockstep(instruction) && !is_private ? NEEDS_LOCKSTEP : NEEDS_NOTHING;
}

static void add_lag(struct lag *lag, const struct lag *more)
{
    lag->sites |= more->sites;
    for (int need = 0; need < NEED_COUNT; need++)
        lag->is_news_to[need] |= more->is_news_to[need];
}

static void add_site(struct listing *listing, struct lag *lag, struct site site)
{
    site.phase = listing->phase;
    site.number = (uint32_t)arrlen(listing->sites);
    arrput(listing->sites, site);
    lag->sites |= heddle_site_bit(site.number);
}

static void converge_before(struct listing *listing, struct lag *lag, LLVMValueRef instruction,
                            enum need need)
{
    static const enum heddle_parking_reason reasons[] = {[NEEDS_COMPANY] = HEDDLE_PARKED_TO_REGROUP,
                                                         [NEEDS_LOCKSTEP] = HEDDLE_PARKED_TO_CONVERGE,
                                                         [NEEDS_CONVERGENCE] = HEDDLE_PARKED_UNTIL_CONVERGED};
    if (!lag->is_news_to[need])
        return;
    add_site(listing, lag,
             (struct site){.reason = reasons[need], .awaited_sites = lag->sites, .instruction = instruction});
    for (int lesser = 0; lesser <= (int)need; lesser++)
        lag->is_news_to[lesser] = false;
}

static void park_at(struct listing *listing, struct lag *lag, LLVMValueRef operation)
{
    struct site site = {.reason = HEDDLE_PARKED_AT_BARRIER, .instruction = operation};
    if (is_exchange(operation)) {
        site.reason = calls_primitive(operation, PRIMITIVE_SHUFFLE) ? HEDDLE_PARKED_AT_SHUFFLE
                                                                    : HEDDLE_PARKED_AT_BALLOT;
    } else if (is_call_to(operation, LOOP_TURN)) {
        site.loop = wait_loop_of(operation);
        site.reason = site.loop.spins ? HEDDLE_PARKED_SPINNING : HEDDLE_PARKED_WORKING;
    }
    add_site(listing, lag, site);
    for (int need = NEEDS_COMPANY; site.reason != HEDDLE_PARKED_AT_BARRIER && need < NEED_COUNT; need++)
        lag->is_news_to[need] = true;
}

/* Lanes that leave a loop may leave others anywhere in it. */
static struct lag lag_before(const struct listing *listing, int node)
{
    const struct node *nodes = listing->graph->nodes;
    struct lag lag = {0};
    for_each_item (from, nodes[node].predecessors) {
        int first = *from, end = *from + 1;
        for (int loop = nodes[*from].loop; !loop_contains(listing->graph, loop, node);
             loop = nodes[loop].outer_loop) {
            first = loop;
            end = nodes[loop].loop_end;
        }
        for (int n = first; n < end && n < node; n++)
            add_lag(&lag, &listing->lag_after[n]);
    }
    return lag;
}

/* Lanes that ran a loop apart would each take as long as all do together. But one that waits may well be
 * waiting for a lane that lags. */
static enum need need_for_speed(const struct graph *graph, int header)
{
    for_each_instruction (instruction, graph->nodes[graph->nodes[header].loop_end - 1].block)
        if (is_call_to(instruction, LOOP_TURN) &&
            (wait_loop_of(instruction).spins || wait_loop_of(instruction).locks))
            return NEEDS_NOTHING;
    return NEEDS_COMPANY;
}

/* Lanes wait only for those at earlier sites, so a loop that needs them together gathers them in each turn.
 */
static void converge_for_loop(struct listing *listing, struct lag *lag, int node, LLVMValueRef instruction)
{
    const int *successors = listing->graph->nodes[node].successors;
    for_each_item (header, successors) {
        if (!is_loop_header(listing->graph, *header))
            continue;
        if (*header <= node)
            converge_before(listing, lag, instruction, listing->loop_needs[*header]);
        converge_before(listing, lag, instruction, need_for_speed(listing->graph, *header));
    }
}

static void list_in_node(struct listing *listing, int node)
{
    struct lag lag = lag_before(listing, node);
    bool is_at_end = false;
    for_each_instruction (instruction, listing->graph->nodes[node].block) {
        if (!is_at_end && (is_call_to(instruction, LOOP_TURN) || LLVMIsATerminatorInst(instruction))) {
            converge_for_loop(listing, &lag, node, instruction);
            is_at_end = true;
        }
        converge_before(listing, &lag, instruction, need_of(listing, instruction));
        if (is_parking_operation(instruction))
            park_at(listing, &lag, instruction);
        /* Lanes that had to go on without the others may here give those what they wait for, such as a lock.
         */
        if (lag.sites && LLVMIsAtomic(instruction) && !LLVMIsALoadInst(instruction))
            lag.is_news_to[NEEDS_LOCKSTEP] = true;
    }
    listing->lag_after[node] = lag;
}

struct site *list_sites(const struct compilation *compilation, const struct graph *graph, int phase)
{
    struct listing listing = {.graph = graph,
                              .lanes_reconverge = lanes_reconverge(compilation),
                              .phase = phase,
                              .lag_after = zeroed_array(graph->count, sizeof(struct lag)),
                              .loop_needs = zeroed_array(graph->count, sizeof(enum need))};
    for (int n = 0; n < graph->count; n++)
        for_each_instruction (instruction, graph->nodes[n].block)
            for (int loop = graph->nodes[n].loop; loop != NO_NODE; loop = graph->nodes[loop].outer_loop)
                listing.loop_needs[loop] = MAX(listing.loop_needs[loop], need_of(&listing, instruction));
    for (int n = 0; n < graph->count; n++)
        list_in_node(&listing, n);
    arrfree(listing.lag_after);
    arrfree(listing.loop_needs);
    return listing.sites;
}
