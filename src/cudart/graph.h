/* Graphs as data. As in CUDA, the program keeps two threads from using one at once. */
#ifndef HEDDLE_CUDART_GRAPH_H
#define HEDDLE_CUDART_GRAPH_H

#include "cudart/work.h"

struct nodes {
    cudaGraphNode_t *items;
    size_t count, room;
};

/* It owns its work and its child. */
struct CUgraphNode_st {
    enum cudaGraphNodeType type;
    struct work *work;
    cudaEvent_t event;
    cudaGraph_t child;

    cudaGraph_t graph;
    size_t index;                        /* in that */
    const struct CUgraphNode_st *source; /* that it is a clone of; only to be compared */
    struct nodes before;
    bool is_disabled;
};

struct CUgraph_st {
    struct nodes nodes;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `node` */
#define for_each_node(node, list) \
    for (cudaGraphNode_t *node = (list).items; node && node < (list).items + (list).count; node++)
/* NOLINTEND(bugprone-macro-parentheses) */

bool has_node(struct nodes list, cudaGraphNode_t node);
void append_node(struct nodes *list, cudaGraphNode_t node);
/* Adds those that the list lacks. */
void merge_nodes(struct nodes *list, struct nodes others);
bool remove_node(struct nodes *list, cudaGraphNode_t node);
void clear_nodes(struct nodes *list);

cudaGraph_t new_graph(void);
/* The model has the first four members. */
cudaGraphNode_t add_node(cudaGraph_t graph, struct CUgraphNode_st model, struct nodes before);
/* Gives the node the first four members of the model, and frees what it had. */
void refill_node(cudaGraphNode_t node, struct CUgraphNode_st model);
/* A model that shares the node's work. */
struct CUgraphNode_st model_of(const struct CUgraphNode_st *node);
void free_node(cudaGraphNode_t node);
cudaGraph_t clone_graph(cudaGraph_t graph);
void free_graph(cudaGraph_t graph);
/* Null if there is none. */
cudaGraphNode_t clone_in(cudaGraph_t graph, cudaGraphNode_t source);

/* Lists these nodes and all that they depend on, each after those that it depends on. False for a cycle. */
bool sort_nodes(cudaGraph_t graph, struct nodes last, struct nodes *sorted);

#endif
