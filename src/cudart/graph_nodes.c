/* The calls that add and change nodes by hand. A node's work comes from capturing the ordinary call, which
 * checks it too. */
#include "cudart/capture.h"
#include "cudart/graph_launch.h"

/* Where a node's content goes: into `node`, or else into a new one. */
struct place {
    cudaGraphNode_t node, *made;
    cudaGraph_t graph;
    struct nodes before;
};

static cudaError_t check_place(struct place place, enum cudaGraphNodeType type)
{
    REQUIRE(!place.node || place.node->type == type, cudaErrorInvalidValue, "the node is of another type.");
    for (size_t i = 0; i < place.before.count; i++)
        REQUIRE(place.before.items && place.before.items[i] && place.before.items[i]->graph == place.graph,
                cudaErrorInvalidValue, "a dependency is not a node of the graph.");
    return cudaSuccess;
}

static cudaError_t put(struct place place, struct CUgraphNode_st model)
{
    cudaError_t refusal = place.node || (place.made && place.graph)
                              ? check_place(place, model.type)
                              : REFUSAL(cudaErrorInvalidValue, "a pointer is null.");
    if (refusal)
        refill_node(&model, (struct CUgraphNode_st){0});
    else if (place.node)
        refill_node(place.node, model);
    else
        *place.made = add_node(place.graph, model, place.before);
    return refusal;
}

static cudaError_t open_recorder(cudaStream_t *stream)
{
    TRY(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    return begin_capture(*stream, cudaStreamCaptureModeRelaxed);
}

/* A copy of no bytes has no work. */
static cudaError_t put_recorded(struct place place, enum cudaGraphNodeType type, cudaStream_t stream,
                                cudaError_t refusal)
{
    cudaGraph_t graph;
    end_capture(stream, &graph);
    cudaStreamDestroy(stream);
    struct work *work = graph->nodes.count ? share_work(graph->nodes.items[0]->work) : NULL;
    free_graph(graph);
    if (!refusal)
        return put(place, (struct CUgraphNode_st){type, .work = work});
    drop_work(work);
    return refusal;
}

/* clang-format off */
#define LIST(...) __VA_ARGS__
/* The three calls that give a node its content. */
#define SETTERS(add, set, set_executable, parameters, arguments, fill)                                          \
    cudaError_t add(cudaGraphNode_t *made, cudaGraph_t graph, const cudaGraphNode_t *before, size_t count,      \
                    LIST parameters)                                                                            \
    {                                                                                                           \
        return fill((struct place){NULL, made, graph, {(cudaGraphNode_t *)before, .count = count}}, LIST arguments); \
    }                                                                                                           \
    cudaError_t set(cudaGraphNode_t node, LIST parameters)                                                      \
    {                                                                                                           \
        return fill((struct place){.node = node}, LIST arguments);                                              \
    }                                                                                                           \
    cudaError_t set_executable(cudaGraphExec_t executable, cudaGraphNode_t node, LIST parameters)               \
    {                                                                                                           \
        TRY(find_in_executable(executable, node, &node));                                                       \
        return set(node, LIST arguments);                                                                       \
    }
/* `call` puts the work into `stream`. */
#define RECORDED(kind, form, parameters, arguments, call)                                                       \
    static cudaError_t put_##kind##form(struct place place, LIST parameters)                                    \
    {                                                                                                           \
        cudaStream_t stream;                                                                                    \
        TRY(open_recorder(&stream));                                                                            \
        return put_recorded(place, cudaGraphNodeType##kind, stream, call);                                      \
    }                                                                                                           \
    SETTERS(cudaGraphAdd##kind##Node##form, cudaGraph##kind##NodeSetParams##form,                               \
            cudaGraphExec##kind##NodeSetParams##form, parameters, arguments, put_##kind##form)
#define GETTER(name, kind, type_of_answer, statement)                                                           \
    cudaError_t name(cudaGraphNode_t node, __typeof__(type_of_answer) *answer)                                  \
    {                                                                                                           \
        REQUIRE(node && answer && node->type == cudaGraphNodeType##kind, cudaErrorInvalidValue,                 \
                "a pointer is null, or the node is of another type.");                                          \
        statement;                                                                                              \
        return cudaSuccess;                                                                                     \
    }
/* clang-format on */

static cudaError_t launch_from(const struct cudaKernelNodeParams *launch, cudaStream_t stream)
{
    REQUIRE(launch && !launch->extra, cudaErrorInvalidValue, "the arguments have to be in kernelParams.");
    return cudaLaunchKernel(launch->func, launch->gridDim, launch->blockDim, launch->kernelParams,
                            launch->sharedMemBytes, stream);
}

static cudaError_t call_from(const struct cudaHostNodeParams *call, cudaStream_t stream)
{
    REQUIRE_POINTER(call);
    return cudaLaunchHostFunc(stream, call->fn, call->userData);
}

static cudaError_t put_event(struct place place, enum cudaGraphNodeType type, cudaEvent_t event)
{
    REQUIRE_POINTER(event);
    return put(place, (struct CUgraphNode_st){type, .event = event});
}

static cudaError_t put_record(struct place place, cudaEvent_t event)
{
    return put_event(place, cudaGraphNodeTypeEventRecord, event);
}

static cudaError_t put_wait(struct place place, cudaEvent_t event)
{
    return put_event(place, cudaGraphNodeTypeWaitEvent, event);
}

/* clang-format off */
RECORDED(Kernel, , (const struct cudaKernelNodeParams *launch), (launch), launch_from(launch, stream))
RECORDED(Host, , (const struct cudaHostNodeParams *call), (call), call_from(call, stream))
RECORDED(Memset, , (const struct cudaMemsetParams *fill), (fill), fill_elements(fill, stream))
RECORDED(Memcpy, , (const struct cudaMemcpy3DParms *copy), (copy), cudaMemcpy3DAsync(copy, stream))
RECORDED(Memcpy, 1D, (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind), (to, from, bytes, kind),
         cudaMemcpyAsync(to, from, bytes, kind, stream))
RECORDED(Memcpy, ToSymbol, (const void *to, const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind),
         (to, from, bytes, offset, kind), cudaMemcpyToSymbolAsync(to, from, bytes, offset, kind, stream))
RECORDED(Memcpy, FromSymbol, (void *to, const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind),
         (to, from, bytes, offset, kind), cudaMemcpyFromSymbolAsync(to, from, bytes, offset, kind, stream))
SETTERS(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent, cudaGraphExecEventRecordNodeSetEvent,
        (cudaEvent_t event), (event), put_record)
SETTERS(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent, cudaGraphExecEventWaitNodeSetEvent,
        (cudaEvent_t event), (event), put_wait)

GETTER(cudaGraphKernelNodeGetParams, Kernel, struct cudaKernelNodeParams, describe_launch(node->work, answer))
GETTER(cudaGraphHostNodeGetParams, Host, struct cudaHostNodeParams, describe_host_call(node->work, answer))
GETTER(cudaGraphMemsetNodeGetParams, Memset, struct cudaMemsetParams, describe_fill(node->work, answer))
GETTER(cudaGraphMemcpyNodeGetParams, Memcpy, struct cudaMemcpy3DParms, describe_copy(node->work, answer))
GETTER(cudaGraphEventRecordNodeGetEvent, EventRecord, cudaEvent_t, *answer = node->event)
GETTER(cudaGraphEventWaitNodeGetEvent, WaitEvent, cudaEvent_t, *answer = node->event)
GETTER(cudaGraphChildGraphNodeGetGraph, Graph, cudaGraph_t, *answer = node->child)
/* clang-format on */

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *made, cudaGraph_t graph, const cudaGraphNode_t *before,
                                  size_t count)
{
    return put((struct place){NULL, made, graph, {(cudaGraphNode_t *)before, .count = count}},
               (struct CUgraphNode_st){.type = cudaGraphNodeTypeEmpty});
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *made, cudaGraph_t graph,
                                       const cudaGraphNode_t *before, size_t count, cudaGraph_t child)
{
    REQUIRE_POINTER(child);
    return put((struct place){NULL, made, graph, {(cudaGraphNode_t *)before, .count = count}},
               (struct CUgraphNode_st){cudaGraphNodeTypeGraph, .child = clone_graph(child)});
}
