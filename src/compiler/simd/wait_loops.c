#include "compiler/simd/wait_loops.h"

#include "compiler/ir/graph.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/observers.h"

enum { LONGEST_SPIN = 48 }; /* in instructions */

enum turns {
    SPINNING_TURNS = 2,
    FIBER_TURNS = 8,      /* each of which switches to every lane */
    WORKING_TURNS = 128,  /* lanes that update one address by compare-exchange take a turn each */
    COUNTING_TURNS = 2048 /* a loop that also has a foregone end mostly works through an array */
};

struct loop {
    const struct graph *graph;
    int header;
};

#define for_each_node_of(n, loop) \
    for (int(n) = (loop).header; (n) < (loop).graph->nodes[(loop).header].loop_end; (n)++)

static int operand_of(LLVMValueRef marker, unsigned index)
{
    return (int)LLVMConstIntGetSExtValue(LLVMGetOperand(marker, index));
}

struct wait_loop wait_loop_of(LLVMValueRef marker)
{
    return (struct wait_loop){operand_of(marker, 0), operand_of(marker, 1), operand_of(marker, 2),
                              operand_of(marker, 3), operand_of(marker, 4)};
}

static bool observes_or_stops(LLVMValueRef instruction)
{
    return may_observe_threads(instruction) || calls_primitive(instruction, PRIMITIVE_RUN_ON_FIBER) ||
           calls_primitive(instruction, PRIMITIVE_POLL);
}

/* function_reaches stops at a region, whose threads may tell the serial code what they have seen. */
static bool observes_itself_or_in_region(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return observes_or_stops(instruction) ||
           (callee && is_region(callee) && function_reaches(callee, observes_or_stops));
}

bool may_observe_through_calls(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return observes_or_stops(instruction) ||
           (callee && function_reaches(callee, observes_itself_or_in_region));
}

static bool is_inside(struct loop loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && loop_contains(loop.graph, loop.header, node_of(loop.graph, value));
}

/* A branch chooses the value of any other phi. */
static bool is_carried_one_way(struct loop loop, LLVMValueRef phi)
{
    LLVMValueRef carried = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        if (node_of_block(loop.graph, LLVMGetIncomingBlock(phi, i)) < loop.header)
            continue;
        if (carried && carried != LLVMGetIncomingValue(phi, i))
            return false;
        carried = LLVMGetIncomingValue(phi, i);
    }
    return node_of(loop.graph, phi) == loop.header;
}

/* Whether the value follows, in each turn, from what was known before the loop. */
static bool is_foregone(struct loop loop, LLVMValueRef value)
{
    function_set sources = NULL;
    set_add(&sources, value);
    bool is_known = true;
    for (ptrdiff_t i = 0; i < hmlen(sources) && is_known; i++) {
        LLVMValueRef source = sources[i].key;
        if (!is_inside(loop, source))
            continue;
        is_known = LLVMIsAPHINode(source) ? is_carried_one_way(loop, source) : is_pure(source);
        for (int operand = 0; operand < LLVMGetNumOperands(source); operand++)
            set_add(&sources, LLVMGetOperand(source, operand));
    }
    hmfree(sources);
    return is_known;
}

static bool runs_in_every_turn(struct loop loop, int node)
{
    for_each_item (from, loop.graph->nodes[loop.header].predecessors)
        if (*from >= loop.header && !dominates(loop.graph, node, *from))
            return false;
    return true;
}

struct exits {
    int foregone, others;
};

static struct exits count_exits(struct loop loop)
{
    struct exits exits = {0};
    for_each_node_of (n, loop) {
        const struct node *node = &loop.graph->nodes[n];
        for_each_item (to, node->successors) {
            if (loop_contains(loop.graph, loop.header, *to))
                continue;
            if (runs_in_every_turn(loop, n) &&
                is_foregone(loop, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block))))
                exits.foregone++;
            else
                exits.others++;
        }
    }
    return exits;
}

/* `observers` has the first of each node, or null. */
static LLVMValueRef first_observer_in(struct loop loop, const LLVMValueRef *observers)
{
    for_each_node_of (n, loop)
        if (observers[n])
            return observers[n];
    return NULL;
}

/* It makes the same attempt in every turn. */
static bool tries_to_take(struct loop loop, LLVMValueRef instruction)
{
    if (!LLVMIsAAtomicCmpXchgInst(instruction) && !LLVMIsAAtomicRMWInst(instruction))
        return false;
    LLVMValueRef operand = LLVMGetOperand(instruction, 1);
    if (is_inside(loop, address_of(instruction)) || is_inside(loop, operand))
        return false;
    return LLVMIsAAtomicCmpXchgInst(instruction) ||
           LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg ||
           (LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpOr && !LLVMIsNull(operand));
}

/* Whether a header's phi carries more from turn to turn than a count of tries, or what the last turn saw. */
static bool carries_state(struct loop loop, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        bool counts = LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi &&
                      LLVMIsAConstantInt(LLVMGetOperand(next, 1));
        if (is_inside(loop, next) && next != phi && !counts && !may_observe_threads(next))
            return true;
    }
    return false;
}

static bool looks_like_work(struct loop loop, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
        return node_of(loop.graph, instruction) == loop.header && carries_state(loop, instruction);
    case LLVMLoad:
    case LLVMStore:
        return is_inside(loop, address_of(instruction));
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return !tries_to_take(loop, instruction) &&
               (is_inside(loop, address_of(instruction)) || !LLVMIsNull(LLVMGetOperand(instruction, 1)));
    case LLVMCall:
        return calls_primitive(instruction, PRIMITIVE_RUN_ON_FIBER) || !callee_of(instruction) ||
               !LLVMIsDeclaration(callee_of(instruction));
    default:
        return false;
    }
}

static bool takes_lock(struct loop loop)
{
    for_each_node_of (n, loop)
        for_each_instruction (instruction, loop.graph->nodes[n].block)
            if (loop.graph->nodes[n].loop == loop.header && tries_to_take(loop, instruction))
                return true;
    return false;
}

static struct wait_loop guess_habits(struct loop loop, bool counts)
{
    struct wait_loop guess = {.turns = counts ? COUNTING_TURNS : WORKING_TURNS};
    bool sleeps = false, works = false;
    int length = 0;
    for_each_node_of (n, loop)
        for_each_instruction (instruction, loop.graph->nodes[n].block) {
            sleeps |=
                loop.graph->nodes[n].loop == loop.header && calls_primitive(instruction, PRIMITIVE_YIELD);
            if (loop.graph->nodes[n].loop == loop.header &&
                calls_primitive(instruction, PRIMITIVE_RUN_ON_FIBER))
                guess.turns = FIBER_TURNS;
            works |= looks_like_work(loop, instruction) || ++length > LONGEST_SPIN;
        }
    guess.spins = sleeps || !works;
    if (guess.spins)
        guess.turns = SPINNING_TURNS;
    /* A lock often looks at its word, in a loop of its own, before it tries again. */
    struct loop outer = {loop.graph, loop.graph->nodes[loop.header].outer_loop};
    guess.locks = takes_lock(loop) || (guess.spins && outer.header != NO_NODE && takes_lock(outer));
    return guess;
}

static struct marked_edge *find_edges(LLVMValueRef function)
{
    struct graph graph = graph_of(function);
    LLVMValueRef *observers = zeroed_array(graph.count, sizeof *observers);
    for (int n = 0; n < graph.count; n++)
        for_each_instruction (instruction, graph.nodes[n].block)
            if (!observers[n] && graph.nodes[n].loop != NO_NODE && may_observe_through_calls(instruction))
                observers[n] = instruction;
    struct marked_edge *edges = NULL;
    int *nearest =
        zeroed_array(graph.count, sizeof *nearest); /* for each header: the wait loop at or around it */
    for (int n = 0, count = 0; n < graph.count; n++) {
        struct loop loop = {&graph, n};
        int around = graph.nodes[n].outer_loop == NO_NODE ? NO_LOOP : nearest[graph.nodes[n].outer_loop];
        nearest[n] = around;
        LLVMValueRef observer = is_loop_header(&graph, n) ? first_observer_in(loop, observers) : NULL;
        struct exits exits = observer ? count_exits(loop) : (struct exits){0};
        if (!observer || (exits.foregone && !exits.others))
            continue;
        struct wait_loop habits = guess_habits(loop, exits.foregone > 0);
        habits.number = nearest[n] = count++;
        habits.outer = around;
        for_each_item (from, graph.nodes[n].predecessors)
            arrput(edges, ((struct marked_edge){graph.nodes[*from].block, *from >= n, observer, habits}));
    }
    arrfree(nearest);
    arrfree(observers);
    graph_free(&graph);
    return edges;
}

struct marked_edge *edges_of_wait_loops(struct compilation *compilation, LLVMValueRef function)
{
    struct marked_edge *edges = find_edges(function);
    if (!edges)
        return NULL;
    arrfree(edges);
    run_llvm_passes(compilation, function, "break-crit-edges");
    return find_edges(function);
}

void emit_on_edge(struct compilation *compilation, const struct marked_edge *edge)
{
    LLVMPositionBuilderBefore(compilation->builder, LLVMGetBasicBlockTerminator(edge->from));
    LLVMSetCurrentDebugLocation2(compilation->builder,
                                 location_for(edge->observer, function_of(edge->observer)));
}

static void erase_sleeps(LLVMValueRef region)
{
    for_each_instruction_in (instruction, region)
        if (calls_primitive(instruction, PRIMITIVE_YIELD))
            LLVMInstructionEraseFromParent(instruction);
}

void mark_wait_loops(struct compilation *compilation, LLVMValueRef region)
{
    struct marked_edge *edges = edges_of_wait_loops(compilation, region);
    for_each_item (edge, edges) {
        const struct wait_loop *loop = &edge->loop;
        emit_on_edge(compilation, edge);
        emit_call_to(compilation, edge->is_back_edge ? LOOP_TURN : LOOP_ENTRY, compilation->void_type,
                     VALUES(emit_i32(compilation, loop->number), emit_i32(compilation, loop->outer),
                            emit_i32(compilation, loop->turns), emit_i32(compilation, loop->spins),
                            emit_i32(compilation, loop->locks)));
    }
    arrfree(edges);
    erase_sleeps(region);
}
