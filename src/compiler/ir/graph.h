/* A snapshot of a function's control flow: dominators, after Cooper, Harvey and Kennedy's "A Simple, Fast
 * Dominance Algorithm", and natural loops. Unreachable blocks are left out.
 *
 * Nodes are numbered so that, back edges aside, every edge of a reducible graph goes forwards, and so that
 * the nodes of a loop are consecutive. So are the nodes that one node dominates within its loop. */
#ifndef HEDDLE_COMPILER_IR_GRAPH_H
#define HEDDLE_COMPILER_IR_GRAPH_H

#include "compiler/ir/ir.h"

enum { NO_NODE = -1 };

struct node {
    LLVMBasicBlockRef block;
    int *successors; /* in the terminator's order */
    int *predecessors;
    int dominator; /* the immediate one */
    int depth;     /* in the dominator tree */
    int loop;      /* the header of the innermost loop that holds this node; a header's is itself */
    /* For headers only: */
    int outer_loop;
    int loop_end; /* one past the loop's last node */
};

struct graph {
    struct node *nodes;
    int count;
    struct block_number {
        LLVMBasicBlockRef key;
        int value;
    } *numbers;
};

struct graph graph_of(LLVMValueRef function);
void graph_free(struct graph *graph);

/* NO_NODE if the block is unreachable. */
int node_of_block(const struct graph *graph, LLVMBasicBlockRef block);
int node_of(const struct graph *graph, LLVMValueRef instruction);
bool dominates(const struct graph *graph, int dominator, int node);

/* Arrays of flags: the nodes that can be entered after such an instruction has run, and those from whose
 * start one can be reached. */
bool *nodes_entered_after(const struct graph *graph, bool (*is_wanted)(LLVMValueRef instruction));
bool *nodes_leading_to(const struct graph *graph, bool (*is_wanted)(LLVMValueRef instruction));

/* NO_NODE stands for the whole function. */
static inline bool loop_contains(const struct graph *graph, int header, int node)
{
    return header == NO_NODE || (node >= header && node < graph->nodes[header].loop_end);
}

static inline bool is_loop_header(const struct graph *graph, int node)
{
    return graph->nodes[node].loop == node;
}

#endif
