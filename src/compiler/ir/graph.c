#include "compiler/ir/graph.h"

#include <stdlib.h>

int node_of_block(const struct graph *graph, LLVMBasicBlockRef block)
{
    struct block_number *numbers = graph->numbers; /* a lookup assigns to its table */
    ptrdiff_t found = hmgeti(numbers, block);
    return found < 0 ? NO_NODE : numbers[found].value;
}

int node_of(const struct graph *graph, LLVMValueRef instruction)
{
    return node_of_block(graph, LLVMGetInstructionParent(instruction));
}

bool dominates(const struct graph *graph, int dominator, int node)
{
    while (node > dominator)
        node = graph->nodes[node].dominator;
    return node == dominator;
}

static LLVMBasicBlockRef *reverse_postorder(LLVMValueRef function)
{
    struct visit {
        LLVMBasicBlockRef block;
        unsigned successors_left;
    } *stack = zeroed_array(0, sizeof *stack);
    struct {
        LLVMBasicBlockRef key;
    } *seen = NULL;
    LLVMBasicBlockRef *order = NULL, next = LLVMGetEntryBasicBlock(function);
    do {
        if (next && hmgeti(seen, next) < 0) {
            hmputs(seen, (__typeof__(*seen)){next});
            arrput(stack, ((struct visit){next, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(next))}));
        }
        struct visit *top = &arrlast(stack);
        next = top->successors_left
                   ? LLVMGetSuccessor(LLVMGetBasicBlockTerminator(top->block), --top->successors_left)
                   : NULL;
        if (!next)
            arrput(order, arrpop(stack).block);
    } while (arrlen(stack) > 0);
    for (ptrdiff_t low = 0, high = arrlen(order) - 1; low < high; low++, high--) {
        LLVMBasicBlockRef block = order[low];
        order[low] = order[high];
        order[high] = block;
    }
    arrfree(stack);
    hmfree(seen);
    return order;
}

static int common_dominator(const struct graph *graph, int a, int b)
{
    while (a != b) {
        if (a > b)
            a = graph->nodes[a].dominator;
        else
            b = graph->nodes[b].dominator;
    }
    return a;
}

static void find_dominators(struct graph *graph)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int n = 1; n < graph->count; n++) {
            int dominator = NO_NODE;
            for_each_item (from, graph->nodes[n].predecessors)
                if (*from == 0 || graph->nodes[*from].dominator != NO_NODE)
                    dominator = dominator == NO_NODE ? *from : common_dominator(graph, dominator, *from);
            changed |= dominator != graph->nodes[n].dominator;
            graph->nodes[n].dominator = dominator;
        }
    }
    for (int n = 1; n < graph->count; n++)
        graph->nodes[n].depth = graph->nodes[graph->nodes[n].dominator].depth + 1;
}

/* Walks backwards from the latches. Inner loops have been found already, and count as one node. */
static void find_loop(struct graph *graph, int header)
{
    struct node *nodes = graph->nodes;
    int *work = NULL;
    for_each_item (from, nodes[header].predecessors)
        if (dominates(graph, header, *from))
            arrput(work, *from);
    if (work)
        nodes[header].loop = header;
    while (arrlen(work) > 0) {
        int n = arrpop(work);
        if (nodes[n].loop == NO_NODE) {
            nodes[n].loop = header;
        } else {
            for (n = nodes[n].loop; nodes[n].outer_loop != NO_NODE;)
                n = nodes[n].outer_loop;
            if (n == header)
                continue;
            nodes[n].outer_loop = header;
        }
        for_each_item (from, nodes[n].predecessors)
            arrput(work, *from);
    }
    arrfree(work);
}

static struct graph graph_in_order(LLVMBasicBlockRef *order)
{
    struct graph graph = {.count = (int)arrlen(order),
                          .nodes = zeroed_array(arrlen(order), sizeof(struct node))};
    for (int n = 0; n < graph.count; n++) {
        hmput(graph.numbers, order[n], n);
        graph.nodes[n] =
            (struct node){.block = order[n], .dominator = NO_NODE, .loop = NO_NODE, .outer_loop = NO_NODE};
    }
    for (int n = 0; n < graph.count; n++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(order[n]);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            int to = node_of_block(&graph, LLVMGetSuccessor(terminator, i));
            arrput(graph.nodes[n].successors, to);
            arrput(graph.nodes[to].predecessors, n);
        }
    }
    find_dominators(&graph);
    for (int n = graph.count - 1; n >= 0; n--)
        find_loop(&graph, n);
    for (int n = 0; n < graph.count; n++)
        for (int loop = graph.nodes[n].loop; loop != NO_NODE; loop = graph.nodes[loop].outer_loop)
            graph.nodes[loop].loop_end = n + 1;
    return graph;
}

static bool is_nested_in(const struct graph *graph, int node, int header)
{
    int loop = graph->nodes[node].loop;
    while (loop != header && loop != NO_NODE)
        loop = graph->nodes[loop].outer_loop;
    return loop == header;
}

/* The node's parent in the dominator tree, where a loop that the node lies beyond counts as its header. */
static int parent_in_order(const struct graph *graph, int node)
{
    int parent = graph->nodes[node].dominator;
    for (int loop = graph->nodes[parent].loop; !is_nested_in(graph, node, loop);
         loop = graph->nodes[loop].outer_loop)
        parent = loop;
    return parent;
}

/* A preorder walk of that tree. Children go in reverse postorder, but those inside a loop go first. */
static LLVMBasicBlockRef *compact_order(const struct graph *graph)
{
    int **children = zeroed_array(graph->count, sizeof *children), *stack = NULL;
    for (int n = graph->count - 1; n > 0; n--) {
        int parent = parent_in_order(graph, n);
        arrput(children[parent], n);
    }
    LLVMBasicBlockRef *order = NULL;
    arrput(stack, 0);
    while (arrlen(stack) > 0) {
        int n = arrpop(stack);
        arrput(order, graph->nodes[n].block);
        for (int inside = 0; inside < 2; inside++)
            for_each_item (child, children[n])
                if (is_nested_in(graph, *child, graph->nodes[n].loop) == inside)
                    arrput(stack, *child);
        arrfree(children[n]);
    }
    arrfree(children);
    arrfree(stack);
    return order;
}

struct graph graph_of(LLVMValueRef function)
{
    LLVMBasicBlockRef *order = reverse_postorder(function);
    struct graph draft = graph_in_order(order);
    arrfree(order);
    order = compact_order(&draft);
    graph_free(&draft);
    struct graph graph = graph_in_order(order);
    arrfree(order);
    return graph;
}

static int *nodes_with(const struct graph *graph, bool (*is_wanted)(LLVMValueRef instruction))
{
    int *found = NULL;
    for (int n = 0; n < graph->count; n++)
        for_each_instruction (instruction, graph->nodes[n].block)
            if (is_wanted(instruction)) {
                arrput(found, n);
                break;
            }
    return found;
}

/* Flags all that is one edge or more from the nodes in `work`, which it frees. */
static bool *flood(const struct graph *graph, int *work, bool goes_forwards, bool *flags)
{
    while (arrlen(work) > 0) {
        const struct node *node = &graph->nodes[arrpop(work)];
        int *neighbours = goes_forwards ? node->successors : node->predecessors;
        for_each_item (next, neighbours) {
            if (!flags[*next])
                arrput(work, *next);
            flags[*next] = true;
        }
    }
    arrfree(work);
    return flags;
}

bool *nodes_entered_after(const struct graph *graph, bool (*is_wanted)(LLVMValueRef instruction))
{
    return flood(graph, nodes_with(graph, is_wanted), true, zeroed_array(graph->count, sizeof(bool)));
}

bool *nodes_leading_to(const struct graph *graph, bool (*is_wanted)(LLVMValueRef instruction))
{
    bool *flags = zeroed_array(graph->count, sizeof *flags);
    int *found = nodes_with(graph, is_wanted);
    for_each_item (node, found)
        flags[*node] = true;
    return flood(graph, found, false, flags);
}

void graph_free(struct graph *graph)
{
    for_each_item (node, graph->nodes) {
        arrfree(node->successors);
        arrfree(node->predecessors);
    }
    arrfree(graph->nodes);
    hmfree(graph->numbers);
}
