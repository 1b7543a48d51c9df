/* Graphs, and the capture of streams. cuda_runtime_api.h includes this among its functions. */
#ifndef __HEDDLE_GRAPHS_H
#define __HEDDLE_GRAPHS_H

__HEDDLE_STREAMED(cudaStreamBeginCapture, cudaStream_t stream, enum cudaStreamCaptureMode mode);
__HEDDLE_STREAMED(cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t *graph);
__HEDDLE_STREAMED(cudaStreamIsCapturing, cudaStream_t stream, enum cudaStreamCaptureStatus *status);
__HEDDLE_STREAMED(cudaStreamGetCaptureInfo, cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                  unsigned long long *id __HEDDLE_OR(0), cudaGraph_t *graph __HEDDLE_OR(0),
                  const cudaGraphNode_t **frontier __HEDDLE_OR(0), size_t *count __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaStreamUpdateCaptureDependencies, cudaStream_t stream, cudaGraphNode_t *nodes,
                  size_t count, unsigned flags __HEDDLE_OR(0));
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode);

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t source, cudaGraph_t clone);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count);

/* Each kind of node has a call that adds one, one that changes it, and one that changes it in an executable
 * graph, as cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams and cudaGraphExecKernelNodeSetParams. */
#define __HEDDLE_NEW_NODE \
    cudaGraphNode_t *made, cudaGraph_t graph, const cudaGraphNode_t *before, size_t count
#define __HEDDLE_NODE(kind, form, setting, ...)                                             \
    cudaError_t cudaGraphAdd##kind##Node##form(__HEDDLE_NEW_NODE, __VA_ARGS__);             \
    cudaError_t cudaGraph##kind##NodeSet##setting##form(cudaGraphNode_t node, __VA_ARGS__); \
    cudaError_t cudaGraphExec##kind##NodeSet##setting##form(cudaGraphExec_t executable,     \
                                                            cudaGraphNode_t node, __VA_ARGS__)

/* clang-format off */
__HEDDLE_NODE(Kernel, , Params, const struct cudaKernelNodeParams *launch);
__HEDDLE_NODE(Host, , Params, const struct cudaHostNodeParams *call);
__HEDDLE_NODE(Memset, , Params, const struct cudaMemsetParams *fill);
__HEDDLE_NODE(Memcpy, , Params, const struct cudaMemcpy3DParms *copy);
__HEDDLE_NODE(Memcpy, 1D, Params, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);
__HEDDLE_NODE(Memcpy, ToSymbol, Params, const void *to, const void *from, size_t bytes, size_t offset,
              enum cudaMemcpyKind kind);
__HEDDLE_NODE(Memcpy, FromSymbol, Params, void *to, const void *from, size_t bytes, size_t offset,
              enum cudaMemcpyKind kind);
__HEDDLE_NODE(EventRecord, , Event, cudaEvent_t event);
__HEDDLE_NODE(EventWait, , Event, cudaEvent_t event);
/* clang-format on */
cudaError_t cudaGraphAddEmptyNode(__HEDDLE_NEW_NODE);
cudaError_t cudaGraphAddChildGraphNode(__HEDDLE_NEW_NODE, cudaGraph_t child);

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *answer);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *answer);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *answer);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *answer);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *answer);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *answer);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *answer);

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags __HEDDLE_OR(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags __HEDDLE_OR(0));
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned *is_enabled);
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream);
__HEDDLE_STREAMED(cudaGraphLaunch, cudaGraphExec_t executable, cudaStream_t handle);

#endif
