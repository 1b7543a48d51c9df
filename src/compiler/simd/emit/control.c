/* A phase's blocks, in the order of its schedule. Masks and phis pass from block to block through local
 * variables, which LLVM later turns back into SSA form. */
#include "compiler/simd/emit/control.h"

#include <llvm-c/DebugInfo.h>

#include "compiler/simd/emit/arithmetic.h"
#include "compiler/simd/emit/atomics.h"
#include "compiler/simd/emit/calls.h"
#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/linear.h"
#include "compiler/simd/emit/memory.h"
#include "compiler/simd/emit/seeds.h"
#include "compiler/simd/emit/vectors.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/symbols.h"

struct block_state {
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
    struct block_state *states;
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
    case LLVMAtomicCmpXchg:
        emit_compare_exchange(e, instruction);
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

static void lay_out_blocks(struct walk *walk)
{
    struct emitter *e = walk->e;
    const struct graph *graph = &walk->schedule->graph;
    for (int n = 0; n < graph->count; n++) {
        const struct visit *visit = &walk->schedule->visits[n];
        struct block_state state = {.start = new_block(e),
                                    .loop_end = visit->loop_diverges ? new_block(e) : NULL};
        if (n > 0 && (visit->ends_in_failure || visit->loop_diverges || may_lack_lanes(walk->schedule, n)))
            state.arrivals = build_local(e, LLVMTypeOf(e->mask));
        for_each_phi (phi, graph->nodes[n].block)
            arrput(state.phis, new_variable(e, shape_of(e->analysis, phi), LLVMTypeOf(phi)));
        arrput(walk->states, state);
        if (n > 0)
            arrput(walk->states[anchor_of(graph, n)].anchored, n);
    }
    walk->end = new_block(e);
}

static void clear_state(struct emitter *e, const struct block_state *state)
{
    if (state->arrivals)
        LLVMBuildStore(e->builder, LLVMConstNull(LLVMTypeOf(e->mask)), state->arrivals);
    for_each_item (phi, state->phis)
        forget_variable(e, phi);
}

static LLVMBasicBlockRef block_at(const struct walk *walk, struct stop stop)
{
    if (stop.node != LOOP_END)
        return walk->states[stop.node].start;
    if (stop.loop == NO_NODE)
        return walk->end;
    const struct block_state *header = &walk->states[stop.loop];
    return header->loop_end ? header->loop_end : header->start;
}

static LLVMValueRef load_arrivals(struct emitter *e, const struct block_state *state)
{
    return LLVMBuildLoad2(e->builder, wide_type(e, e->i1), state->arrivals, "");
}

/* Sends the lanes of `mask` along an edge. */
static void send_lanes(struct walk *walk, int from, int to, LLVMValueRef mask)
{
    struct emitter *e = walk->e;
    const struct node *nodes = walk->schedule->graph.nodes;
    const struct block_state *state = &walk->states[to];
    bool joins = walk->schedule->visits[to].joins_lanes;
    const struct lanes_variable *variable = state->phis;
    for_each_phi (phi, nodes[to].block)
        store_variable(e, variable++, incoming_value(phi, nodes[from].block), joins ? mask : NULL);
    if (state->arrivals)
        LLVMBuildStore(e->builder, joins ? LLVMBuildOr(e->builder, load_arrivals(e, state), mask, "") : mask,
                       state->arrivals);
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
    int failing = visits[successors[0]].ends_in_failure ? 0 : 1;
    LLVMBasicBlockRef edges[] = {new_block(e), new_block(e)};
    LLVMBuildCondBr(e->builder, build_any(e, masks[failing]), edges[failing], edges[1 - failing]);
    for (int i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(e->builder, edges[i]);
        send_lanes(walk, n, successors[i], i == failing ? masks[i] : e->mask);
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
    if (walk->states[n].arrivals)
        return load_arrivals(walk->e, &walk->states[n]);
    int same = node->loop == n ? node->dominator : node->loop;
    return same == NO_NODE ? walk->entry_mask : walk->states[same].mask;
}

/* A call loses all vector registers. If its block counts as rare, the values are saved there, and not in the
 * code around it. Should it be common after all, the call costs more than the wrong guess. */
static bool calls_math_library(LLVMBasicBlockRef block)
{
    for_each_instruction (instruction, block)
        if (calls_prefix(instruction, SLEEF_PREFIX) || calls_prefix(instruction, LIBM_PREFIX))
            return true;
    return false;
}

static void emit_block(struct walk *walk, int n)
{
    struct emitter *e = walk->e;
    struct block_state *state = &walk->states[n];
    LLVMBasicBlockRef block = walk->schedule->graph.nodes[n].block;
    LLVMPositionBuilderAtEnd(e->builder, state->start);
    e->mask = state->mask = mask_on_arrival(walk, n);
    if (may_lack_lanes(walk->schedule, n)) {
        LLVMBasicBlockRef body = new_block(e);
        LLVMValueRef branch = LLVMBuildCondBr(e->builder, build_any(e, e->mask), body,
                                              block_at(walk, walk->schedule->visits[n].skip));
        if (calls_math_library(block))
            expect_successor(e, branch, 1);
        LLVMPositionBuilderAtEnd(e->builder, body);
    }
    const struct lanes_variable *variable = state->phis;
    for_each_phi (phi, block)
        define_lanes(e, phi, load_variable(e, variable++));
    if (state->loop_end)
        clear_state(e, state);
    for_each_item (anchored, state->anchored)
        clear_state(e, &walk->states[*anchored]);
    FOR_EACH_IN_LIST(LLVMValueRef, instruction, first_after_phis(block), LLVMGetNextInstruction)
    {
        LLVMSetCurrentDebugLocation2(e->builder, location_for(instruction, e->function));
        if (LLVMIsATerminatorInst(instruction))
            emit_terminator(walk, n, instruction);
        else
            emit_instruction(e, instruction);
    }
    if (state->loop_end) {
        LLVMPositionBuilderAtEnd(e->builder, state->loop_end);
        LLVMBuildCondBr(e->builder, build_any(e, load_arrivals(e, state)), state->start,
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
                        .states = zeroed_array(0, sizeof *walk.states),
                        .entry_mask = e->mask};
    lay_out_blocks(&walk);
    LLVMBuildBr(e->builder, walk.states[0].start);
    for (int n = 0; n < arrlen(walk.states); n++)
        emit_block(&walk, n);
    LLVMPositionBuilderAtEnd(e->builder, walk.end);
    for_each_item (state, walk.states) {
        arrfree(state->phis);
        arrfree(state->anchored);
    }
    arrfree(walk.states);
    hmfree(e->values);
    hmfree(e->gathered);
}
