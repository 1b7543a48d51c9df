/* A phase's blocks, in the order of its schedule. Masks and phis pass from block to block through local
 * variables, which LLVM later turns back into SSA form. */
#include <llvm-c/DebugInfo.h>

#include "compiler/simd/emit/emitter.h"

struct station {
    LLVMBasicBlockRef start;
    LLVMBasicBlockRef loop_end; /* for the header of a divergent loop */
    LLVMValueRef arrivals;      /* the lanes that have come here; null if they are always all of the loop's */
    LLVMValueRef mask;
    struct lanes_variable *phis;
    int *anchored; /* the nodes whose variables are cleared here, before any lane can reach them */
};

struct walk {
    struct emitter *e;
    const struct schedule *schedule;
    struct station *stations;
    LLVMValueRef entry_mask;
    LLVMBasicBlockRef end;
};

static void emit_instruction(struct emitter *e, LLVMValueRef instruction)
{
    if (emit_seed(e, instruction))
        return;
    if (is_pure(instruction)) {
        if (shape_of(e->analysis, instruction).spread == SPREAD_LINEAR)
            emit_linear(e, instruction);
        else
            define_vector(e, instruction, widen(e, instruction));
        return;
    }
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        emit_load(e, instruction);
        break;
    case LLVMStore:
        emit_store(e, instruction);
        break;
    case LLVMAtomicRMW:
        emit_atomic_update(e, instruction);
        break;
    case LLVMCall:
        emit_call(e, instruction);
        break;
    case LLVMFence:
        build_copy(e, instruction, NULL);
        break;
    default:
        emit_lane_by_lane(e, instruction, build_copy);
    }
}

/* The nearest dominator that runs just once before each visit of the node. */
static int anchor_of(const struct graph *graph, int node)
{
    int anchor = graph->nodes[node].dominator;
    while (!loop_contains(graph, graph->nodes[anchor].loop, node))
        anchor = graph->nodes[graph->nodes[anchor].loop].dominator;
    return anchor;
}

static void lay_out_stations(struct walk *walk)
{
    struct emitter *e = walk->e;
    const struct graph *graph = &walk->schedule->graph;
    for (int n = 0; n < graph->count; n++) {
        const struct visit *visit = &walk->schedule->visits[n];
        struct station station = {.start = new_block(e),
                                  .loop_end = visit->loop_diverges ? new_block(e) : NULL};
        if (n > 0 && (visit->is_doomed || visit->loop_diverges || may_lack_lanes(walk->schedule, n)))
            station.arrivals = build_local(e, LLVMTypeOf(e->mask));
        for_each_phi (phi, graph->nodes[n].block)
            arrput(station.phis, new_variable(e, shape_of(e->analysis, phi), LLVMTypeOf(phi)));
        arrput(walk->stations, station);
        if (n > 0)
            arrput(walk->stations[anchor_of(graph, n)].anchored, n);
    }
    walk->end = new_block(e);
}

static void clear_station(struct emitter *e, const struct station *station)
{
    if (station->arrivals)
        LLVMBuildStore(e->builder, LLVMConstNull(LLVMTypeOf(e->mask)), station->arrivals);
    for_each_item (phi, station->phis)
        forget_variable(e, phi);
}

static LLVMBasicBlockRef block_at(const struct walk *walk, struct stop stop)
{
    if (stop.node != LOOP_END)
        return walk->stations[stop.node].start;
    if (stop.loop == NO_NODE)
        return walk->end;
    const struct station *header = &walk->stations[stop.loop];
    return header->loop_end ? header->loop_end : header->start;
}

static LLVMValueRef load_arrivals(struct emitter *e, const struct station *station)
{
    return LLVMBuildLoad2(e->builder, wide_type(e, e->i1), station->arrivals, "");
}

/* Sends the lanes of `mask` along an edge. */
static void send_lanes(struct walk *walk, int from, int to, LLVMValueRef mask)
{
    struct emitter *e = walk->e;
    const struct node *nodes = walk->schedule->graph.nodes;
    const struct station *station = &walk->stations[to];
    bool joins = walk->schedule->visits[to].joins_lanes;
    const struct lanes_variable *variable = station->phis;
    for_each_phi (phi, nodes[to].block)
        store_variable(e, variable++, incoming_value(phi, nodes[from].block), joins ? mask : NULL);
    if (station->arrivals)
        LLVMBuildStore(e->builder,
                       joins ? LLVMBuildOr(e->builder, load_arrivals(e, station), mask, "") : mask,
                       station->arrivals);
}

static void emit_divergent_branch(struct walk *walk, int n, LLVMValueRef condition)
{
    struct emitter *e = walk->e;
    const int *successors = walk->schedule->graph.nodes[n].successors;
    const struct visit *visits = walk->schedule->visits;
    LLVMValueRef taken = vector_of(e, condition);
    LLVMValueRef masks[] = {build_active_and(e, taken),
                            build_active_and(e, LLVMBuildNot(e->builder, taken, ""))};
    if (lanes_part_at(walk->schedule, n)) {
        for (int i = 0; i < 2; i++)
            send_lanes(walk, n, successors[i], masks[i]);
        LLVMBuildBr(e->builder, block_at(walk, visits[n].next[0]));
        return;
    }
    int doomed = visits[successors[0]].is_doomed ? 0 : 1;
    LLVMBasicBlockRef edges[] = {new_block(e), new_block(e)};
    LLVMBuildCondBr(e->builder, build_any(e, masks[doomed]), edges[doomed], edges[1 - doomed]);
    for (int i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(e->builder, edges[i]);
        send_lanes(walk, n, successors[i], i == doomed ? masks[i] : e->mask);
        LLVMBuildBr(e->builder, block_at(walk, visits[n].next[i]));
    }
}

static void emit_terminator(struct walk *walk, int n, LLVMValueRef terminator)
{
    struct emitter *e = walk->e;
    const int *successors = walk->schedule->graph.nodes[n].successors;
    const struct visit *visit = &walk->schedule->visits[n];
    if (LLVMIsAUnreachableInst(terminator)) {
        LLVMBuildUnreachable(e->builder);
    } else if (arrlen(successors) < 2 || successors[0] == successors[1]) {
        if (successors)
            send_lanes(walk, n, successors[0], e->mask);
        LLVMBuildBr(e->builder, block_at(walk, visit->next[0]));
    } else if (visit->branch_diverges) {
        emit_divergent_branch(walk, n, LLVMGetCondition(terminator));
    } else {
        LLVMBasicBlockRef edges[] = {new_block(e), new_block(e)};
        LLVMBuildCondBr(e->builder, scalar_of(e, LLVMGetCondition(terminator)), edges[0], edges[1]);
        for (int i = 0; i < 2; i++) {
            LLVMPositionBuilderAtEnd(e->builder, edges[i]);
            send_lanes(walk, n, successors[i], e->mask);
            LLVMBuildBr(e->builder, block_at(walk, visit->next[i]));
        }
    }
}

static LLVMValueRef mask_on_arrival(struct walk *walk, int n)
{
    const struct node *node = &walk->schedule->graph.nodes[n];
    if (walk->stations[n].arrivals)
        return load_arrivals(walk->e, &walk->stations[n]);
    int same = node->loop == n ? node->dominator : node->loop;
    return same == NO_NODE ? walk->entry_mask : walk->stations[same].mask;
}

static void emit_station(struct walk *walk, int n)
{
    struct emitter *e = walk->e;
    struct station *station = &walk->stations[n];
    LLVMBasicBlockRef block = walk->schedule->graph.nodes[n].block;
    LLVMPositionBuilderAtEnd(e->builder, station->start);
    e->mask = station->mask = mask_on_arrival(walk, n);
    if (may_lack_lanes(walk->schedule, n)) {
        LLVMBasicBlockRef body = new_block(e);
        LLVMBuildCondBr(e->builder, build_any(e, e->mask), body,
                        block_at(walk, walk->schedule->visits[n].skip));
        LLVMPositionBuilderAtEnd(e->builder, body);
    }
    const struct lanes_variable *variable = station->phis;
    for_each_phi (phi, block)
        define_lanes(e, phi, load_variable(e, variable++));
    if (station->loop_end)
        clear_station(e, station);
    for_each_item (anchored, station->anchored)
        clear_station(e, &walk->stations[*anchored]);
    FOR_EACH_IN_LIST(LLVMValueRef, instruction, first_after_phis(block), LLVMGetNextInstruction)
    {
        LLVMSetCurrentDebugLocation2(e->builder, location_for(instruction, e->function));
        if (LLVMIsATerminatorInst(instruction))
            emit_terminator(walk, n, instruction);
        else
            emit_instruction(e, instruction);
    }
    if (station->loop_end) {
        LLVMPositionBuilderAtEnd(e->builder, station->loop_end);
        LLVMBuildCondBr(e->builder, build_any(e, load_arrivals(e, station)), station->start,
                        block_at(walk, walk->schedule->visits[n].after_loop));
    }
}

void emit_phase(struct emitter *e, LLVMValueRef phase, const struct analysis *analysis)
{
    e->analysis = analysis;
    for (unsigned i = 0; i < LLVMCountParams(phase); i++)
        define_uniform(e, LLVMGetParam(phase, i), LLVMGetParam(e->function, i));
    struct walk walk = {.e = e,
                        .schedule = &analysis->schedule,
                        .stations = zeroed_array(0, sizeof *walk.stations),
                        .entry_mask = e->mask};
    lay_out_stations(&walk);
    LLVMBuildBr(e->builder, walk.stations[0].start);
    for (int n = 0; n < arrlen(walk.stations); n++)
        emit_station(&walk, n);
    LLVMPositionBuilderAtEnd(e->builder, walk.end);
    for_each_item (station, walk.stations) {
        arrfree(station->phis);
        arrfree(station->anchored);
    }
    arrfree(walk.stations);
    hmfree(e->values);
}
