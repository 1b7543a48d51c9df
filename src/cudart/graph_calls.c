/* The calls that make graphs, and ask about or change their edges. */
#include <sys/param.h>

#include "cudart/graph.h"

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    REQUIRE_POINTER(graph);
    REQUIRE_FLAGS(flags, 0);
    *graph = new_graph();
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    REQUIRE_POINTER(clone);
    REQUIRE_POINTER(graph);
    *clone = clone_graph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    REQUIRE_POINTER(graph);
    free_graph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
    REQUIRE_POINTER(node);
    size_t index = 0;
    remove_node(&node->graph->nodes, node);
    for_each_node (other, node->graph->nodes) {
        (*other)->index = index++;
        remove_node(&(*other)->before, node);
    }
    free_node(node);
    return cudaSuccess;
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t source, cudaGraph_t clone)
{
    REQUIRE(found && source && clone, cudaErrorInvalidValue, "a pointer is null.");
    *found = clone_in(clone, source);
    REQUIRE(*found, cudaErrorInvalidValue, "the graph has no clone of the node.");
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    REQUIRE(node && type, cudaErrorInvalidValue, "a pointer is null.");
    *type = node->type;
    return cudaSuccess;
}

/* Without an array only the count is wanted. Room that is left over gets nulls. */
static cudaError_t hand_out(struct nodes list, cudaGraphNode_t *array, size_t *count)
{
    REQUIRE_POINTER(count);
    for (size_t i = 0; array && i < *count; i++)
        array[i] = i < list.count ? list.items[i] : NULL;
    *count = array ? MIN(*count, list.count) : list.count;
    return cudaSuccess;
}

/* Null stands for the roots. */
static cudaError_t hand_out_followers(cudaGraph_t graph, cudaGraphNode_t leader, cudaGraphNode_t *array,
                                      size_t *count)
{
    struct nodes followers = {0};
    for_each_node (node, graph->nodes)
        if (leader ? has_node((*node)->before, leader) : (*node)->before.count == 0)
            append_node(&followers, *node);
    cudaError_t result = hand_out(followers, array, count);
    clear_nodes(&followers);
    return result;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    REQUIRE_POINTER(graph);
    return hand_out(graph->nodes, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    REQUIRE_POINTER(graph);
    return hand_out_followers(graph, NULL, nodes, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count)
{
    REQUIRE_POINTER(node);
    return hand_out(node->before, nodes, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count)
{
    REQUIRE_POINTER(node);
    return hand_out_followers(node->graph, node, nodes, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count)
{
    REQUIRE(graph && count && !from == !to, cudaErrorInvalidValue, "a pointer is null.");
    struct nodes starts = {0}, ends = {0};
    for_each_node (node, graph->nodes) {
        for_each_node (earlier, (*node)->before) {
            append_node(&starts, *earlier);
            append_node(&ends, *node);
        }
    }
    hand_out(starts, from, &(size_t){*count});
    hand_out(ends, to, count);
    clear_nodes(&starts);
    clear_nodes(&ends);
    return cudaSuccess;
}

static cudaError_t change_edges(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                size_t count, bool adds)
{
    REQUIRE(graph && ((from && to) || count == 0), cudaErrorInvalidValue, "a pointer is null.");
    for (size_t i = 0; i < count; i++) {
        REQUIRE(from[i] && to[i] && from[i] != to[i] && from[i]->graph == graph && to[i]->graph == graph,
                cudaErrorInvalidValue, "an edge has to join two nodes of the graph.");
        REQUIRE(has_node(to[i]->before, from[i]) != adds, cudaErrorInvalidValue, "the edge is %s.",
                adds ? "there already" : "not there");
    }
    for (size_t i = 0; i < count; i++) {
        remove_node(&to[i]->before, from[i]);
        if (adds)
            append_node(&to[i]->before, from[i]);
    }
    return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count)
{
    return change_edges(graph, from, to, count, true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count)
{
    return change_edges(graph, from, to, count, false);
}
