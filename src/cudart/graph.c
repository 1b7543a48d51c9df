#include "cudart/graph.h"

#include <string.h>

bool has_node(struct nodes list, cudaGraphNode_t node)
{
    for_each_node (other, list)
        if (*other == node)
            return true;
    return false;
}

void append_node(struct nodes *list, cudaGraphNode_t node)
{
    if (list->count == list->room) {
        list->room = 2 * list->room + 1;
        list->items = (cudaGraphNode_t *)required(
            reallocarray((void *)list->items, list->room, sizeof(cudaGraphNode_t)));
    }
    list->items[list->count++] = node;
}

void merge_nodes(struct nodes *list, struct nodes others)
{
    size_t own = list->count;
    for_each_node (node, others)
        if (!has_node((struct nodes){list->items, .count = own}, *node))
            append_node(list, *node);
}

bool remove_node(struct nodes *list, cudaGraphNode_t node)
{
    size_t before = list->count, kept = 0;
    for_each_node (other, *list)
        if (*other != node)
            list->items[kept++] = *other;
    list->count = kept;
    return kept < before;
}

void clear_nodes(struct nodes *list)
{
    free((void *)list->items);
    *list = (struct nodes){0};
}

cudaGraph_t new_graph(void)
{
    return required(calloc(1, sizeof(struct CUgraph_st)));
}

void refill_node(cudaGraphNode_t node, struct CUgraphNode_st model)
{
    drop_work(node->work);
    if (node->child)
        free_graph(node->child);
    node->type = model.type;
    node->work = model.work;
    node->event = model.event;
    node->child = model.child;
}

cudaGraphNode_t add_node(cudaGraph_t graph, struct CUgraphNode_st model, struct nodes before)
{
    cudaGraphNode_t node = required(malloc(sizeof *node));
    *node = (struct CUgraphNode_st){model.type,  model.work, model.event,
                                    model.child, graph,      .index = graph->nodes.count};
    merge_nodes(&node->before, before);
    append_node(&graph->nodes, node);
    return node;
}

struct CUgraphNode_st model_of(const struct CUgraphNode_st *node)
{
    return (struct CUgraphNode_st){node->type, share_work(node->work), node->event,
                                   .child = node->child ? clone_graph(node->child) : NULL};
}

void free_node(cudaGraphNode_t node)
{
    refill_node(node, (struct CUgraphNode_st){0});
    clear_nodes(&node->before);
    free(node);
}

cudaGraph_t clone_graph(cudaGraph_t graph)
{
    cudaGraph_t clone = new_graph();
    for_each_node (node, graph->nodes)
        add_node(clone, model_of(*node), (struct nodes){0})->source = *node;
    for_each_node (node, clone->nodes)
        for_each_node (earlier, (*node)->source->before)
            append_node(&(*node)->before, clone->nodes.items[(*earlier)->index]);
    return clone;
}

void free_graph(cudaGraph_t graph)
{
    for_each_node (node, graph->nodes)
        free_node(*node);
    clear_nodes(&graph->nodes);
    free(graph);
}

cudaGraphNode_t clone_in(cudaGraph_t graph, cudaGraphNode_t source)
{
    /* It has the same index, unless the program has destroyed a node since. */
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cudaGraphNode_t node = graph->nodes.items[(source->index + i) % graph->nodes.count];
        if (node->source == source)
            return node;
    }
    return NULL;
}

/* Depth first, with a stack of its own, as a captured stream is one long chain. */
bool sort_nodes(cudaGraph_t graph, struct nodes last, struct nodes *sorted)
{
    struct visit {
        size_t followed;
        bool is_open, is_listed;
    } *visits = required(calloc(graph->nodes.count + 1, sizeof *visits));
    struct nodes path = {0};
    bool has_cycle = false;
    for_each_node (start, last) {
        for (append_node(&path, *start); path.count && !has_cycle;) {
            cudaGraphNode_t node = path.items[path.count - 1];
            struct visit *visit = &visits[node->index];
            visit->is_open = visit->followed < node->before.count;
            if (visit->is_open) {
                cudaGraphNode_t earlier = node->before.items[visit->followed++];
                has_cycle = visits[earlier->index].is_open;
                append_node(&path, earlier);
                continue;
            }
            if (!visit->is_listed)
                append_node(sorted, node);
            visit->is_listed = true;
            path.count--;
        }
    }
    clear_nodes(&path);
    free(visits);
    return !has_cycle;
}
