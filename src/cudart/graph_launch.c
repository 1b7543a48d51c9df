/* A launch puts the nodes into the stream one after another. Each has all cores, so little would be gained by
 * running two branches at once. */
#include "cudart/graph_launch.h"

#include "cudart/capture.h"
#include "cudart/streams.h"

struct CUgraphExec_st {
    cudaGraph_t graph;
    unsigned long long flags;
    struct command *last; /* the end of its latest launch, which the next waits for; under the lock */
};

static bool has_cycle(cudaGraph_t graph)
{
    struct nodes sorted = {0};
    bool is_so = !sort_nodes(graph, graph->nodes, &sorted);
    clear_nodes(&sorted);
    for_each_node (node, graph->nodes)
        is_so = is_so || ((*node)->child && has_cycle((*node)->child));
    return is_so;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
    REQUIRE(executable && graph, cudaErrorInvalidValue, "a pointer is null.");
    REQUIRE(!(flags & ~(unsigned long long)(cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                            cudaGraphInstantiateFlagUseNodePriority)),
            cudaErrorInvalidValue, "Heddle does not have the flags %#llx.", flags);
    REQUIRE(!has_cycle(graph), cudaErrorInvalidValue, "the graph has a cycle.");
    *executable = malloc(sizeof **executable);
    REQUIRE_MEMORY(*executable);
    **executable = (struct CUgraphExec_st){clone_graph(graph), .flags = flags};
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags)
{
    return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags)
{
    REQUIRE(executable && flags, cudaErrorInvalidValue, "a pointer is null.");
    *flags = executable->flags;
    return cudaSuccess;
}

/* What is under way still runs. */
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    REQUIRE_POINTER(executable);
    UNDER_LOCK(release_command(executable->last));
    free_graph(executable->graph);
    free(executable);
    return cudaSuccess;
}

cudaError_t find_in_executable(cudaGraphExec_t executable, cudaGraphNode_t source, cudaGraphNode_t *node)
{
    REQUIRE(executable && source, cudaErrorInvalidValue, "a pointer is null.");
    *node = clone_in(executable->graph, source);
    REQUIRE(*node, cudaErrorInvalidValue, "the executable graph was not made from this node.");
    return cudaSuccess;
}

static cudaError_t submit_graph(cudaGraph_t graph, cudaStream_t handle, struct CUstream_st *stream);

static cudaError_t submit_node(cudaGraphNode_t node, cudaStream_t handle, struct CUstream_st *stream)
{
    if (node->child)
        return submit_graph(node->child, handle, stream);
    if (node->event)
        return node->type == cudaGraphNodeTypeEventRecord ? cudaEventRecord(node->event, handle)
                                                          : cudaStreamWaitEvent(handle, node->event, 0);
    return node->work && !node->is_disabled ? submit(stream, share_work(node->work), NULL, NULL)
                                            : cudaSuccess;
}

static cudaError_t submit_graph(cudaGraph_t graph, cudaStream_t handle, struct CUstream_st *stream)
{
    struct nodes sorted = {0};
    cudaError_t result = cudaSuccess;
    sort_nodes(graph, graph->nodes, &sorted);
    for_each_node (node, sorted)
        result = result ? result : submit_node(*node, handle, stream);
    clear_nodes(&sorted);
    return result;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle)
{
    struct CUstream_st *stream;
    struct command *earlier, *end = NULL;
    TRY(enter_stream(handle, &stream));
    REQUIRE_POINTER(executable);
    TRY(require_uncaptured(stream));
    UNDER_LOCK(earlier = retain_command(executable->last));
    cudaError_t result =
        earlier && earlier->stream != stream ? submit(stream, NULL, earlier, NULL) : cudaSuccess;
    result = result ? result : submit_graph(executable->graph, handle, stream);
    result = result ? result : submit(stream, NULL, NULL, &end);
    pthread_mutex_lock(&cuda_lock);
    release_command(earlier);
    if (end) {
        release_command(executable->last);
        executable->last = end;
    }
    pthread_mutex_unlock(&cuda_lock);
    return result;
}

/* Its kernels were compiled as it was built. */
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream)
{
    REQUIRE_POINTER(executable);
    return enter_stream(stream, &stream);
}

/* Nodes are matched by the order in which they were added. */
static cudaGraphExecUpdateResultInfo compare(cudaGraph_t old, cudaGraph_t graph)
{
    cudaGraphExecUpdateResultInfo outcome = {.result = old->nodes.count == graph->nodes.count
                                                           ? cudaGraphExecUpdateSuccess
                                                           : cudaGraphExecUpdateErrorTopologyChanged};
    for (size_t i = 0; !outcome.result && i < graph->nodes.count; i++) {
        cudaGraphNode_t was = old->nodes.items[i], node = graph->nodes.items[i];
        bool has_same_edges = was->before.count == node->before.count;
        for (size_t k = 0; has_same_edges && k < node->before.count; k++)
            has_same_edges = was->before.items[k]->index == node->before.items[k]->index;
        if (!has_same_edges || was->type != node->type)
            outcome =
                (cudaGraphExecUpdateResultInfo){has_same_edges ? cudaGraphExecUpdateErrorNodeTypeChanged
                                                               : cudaGraphExecUpdateErrorTopologyChanged,
                                                .errorNode = node};
        else if (node->child)
            outcome = compare(was->child, node->child);
    }
    return outcome;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome)
{
    REQUIRE(executable && graph && outcome, cudaErrorInvalidValue, "a pointer is null.");
    *outcome = compare(executable->graph, graph);
    REQUIRE(!outcome->result, cudaErrorGraphExecUpdateFailure, "the graph has other nodes or edges.");
    for_each_node (node, executable->graph->nodes)
        refill_node(*node, model_of(graph->nodes.items[(*node)->index]));
    return cudaSuccess;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled)
{
    TRY(find_in_executable(executable, node, &node));
    REQUIRE(node->type <= cudaGraphNodeTypeMemset, cudaErrorInvalidValue,
            "only a kernel, a copy or a fill can be disabled.");
    node->is_disabled = !is_enabled;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned *is_enabled)
{
    TRY(find_in_executable(executable, node, &node));
    REQUIRE_POINTER(is_enabled);
    *is_enabled = !node->is_disabled;
    return cudaSuccess;
}
