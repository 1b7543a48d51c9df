// Graphs that are built by hand or captured, and their updates.
#include "support.h"

// Appends a digit, so the result tells the order.
__global__ void append(long *number, int digit)
{
    *number = 10 * *number + digit;
}

static void append_on_host(void *number)
{
    *(long *)number = 10 * *(long *)number + 9;
}

static long replay(cudaGraphExec_t executable, long *number)
{
    *number = 0;
    succeed(cudaGraphLaunch(executable, nullptr));
    finish();
    return *number;
}

static void test_by_hand(long *number)
{
    cudaGraph_t graph, outer;
    cudaGraphNode_t first, second, host, child, fill;
    int digit = 2;
    void *arguments[] = {(void *)&number, &digit};
    cudaKernelNodeParams launch = {(void *)append, 1, 1, 0, arguments, nullptr}, seen;
    const cudaHostNodeParams call = {append_on_host, number};
    succeed(cudaGraphCreate(&graph, 0));
    succeed(cudaGraphAddKernelNode(&second, graph, nullptr, 0, &launch));
    digit = 1;
    succeed(cudaGraphAddKernelNode(&first, graph, nullptr, 0, &launch));
    succeed(cudaGraphAddHostNode(&host, graph, &second, 1, &call));
    succeed(cudaGraphAddDependencies(graph, &first, &second, 1));
    succeed(cudaGraphKernelNodeGetParams(second, &seen));
    expect_equal(*(int *)seen.kernelParams[1], 2);

    cudaGraphExec_t executable, unused;
    succeed(cudaGraphInstantiate(&executable, graph));
    expect_equal(replay(executable, number), 129);
    digit = 7;
    succeed(cudaGraphExecKernelNodeSetParams(executable, second, &launch));
    succeed(cudaGraphNodeSetEnabled(executable, first, 0));
    expect_equal(replay(executable, number), 79);
    succeed(cudaGraphExecDestroy(executable));

    auto *words = managed<unsigned>(6);
    const cudaMemsetParams rows = {words, 3 * sizeof *words, 0x01020304, sizeof *words, 2, 2};
    succeed(cudaGraphCreate(&outer, 0));
    succeed(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graph));
    succeed(cudaGraphAddMemsetNode(&fill, outer, &child, 1, &rows));
    succeed(cudaGraphInstantiate(&executable, outer));
    succeed(cudaGraphDestroy(outer));
    expect_equal(replay(executable, number), 129);
    for (int i = 0; i < 6; i++)
        expect("filled", i, words[i], i % 3 < 2 ? rows.value : 0);
    succeed(cudaGraphExecDestroy(executable));

    succeed(cudaGraphAddDependencies(graph, &host, &first, 1));
    expect_code(cudaErrorInvalidValue, cudaGraphInstantiate(&unused, graph));
    succeed(cudaGraphDestroyNode(second));
    succeed(cudaGraphInstantiate(&executable, graph));
    expect_equal(replay(executable, number), 91);
    launch.blockDim = 2000;
    expect_code(cudaErrorInvalidConfiguration, cudaGraphKernelNodeSetParams(first, &launch));
    succeed(cudaGraphExecDestroy(executable));
    succeed(cudaGraphDestroy(graph));
}

static cudaGraph_t capture(cudaStream_t stream, long *number, int digit, int turns)
{
    cudaGraph_t graph;
    long *scratch;
    succeed(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    succeed(cudaMallocAsync(&scratch, sizeof *scratch, stream));
    succeed(cudaMemsetAsync(scratch, 0, sizeof *scratch, stream));
    for (int i = 0; i < turns; i++)
        append<<<1, 1, 0, stream>>>(scratch, digit);
    succeed(cudaMemcpyAsync(number, scratch, sizeof *scratch, cudaMemcpyDefault, stream));
    succeed(cudaFreeAsync(scratch, stream));
    succeed(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static void test_updates(cudaStream_t stream, long *number)
{
    cudaGraph_t graphs[] = {capture(stream, number, 3, 2), capture(stream, number, 4, 2),
                            capture(stream, number, 5, 3)};
    cudaGraphExec_t executable;
    cudaGraphExecUpdateResultInfo outcome;
    succeed(cudaGraphInstantiate(&executable, graphs[0]));
    expect_equal(replay(executable, number), 33);
    succeed(cudaGraphExecUpdate(executable, graphs[1], &outcome));
    expect_code(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(executable, graphs[2], &outcome));
    expect_equal(outcome.result, cudaGraphExecUpdateErrorTopologyChanged);
    for (cudaGraph_t graph : graphs)
        succeed(cudaGraphDestroy(graph));
    expect_equal(replay(executable, number), 44);
    expect_equal(replay(executable, number), 44);
    succeed(cudaGraphExecDestroy(executable));
}

static void test_refusals(cudaStream_t stream, long *number)
{
    cudaGraph_t graph;
    cudaStream_t other;
    cudaEvent_t fork;
    succeed(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    succeed(cudaEventCreate(&fork));
    expect_code(cudaErrorIllegalState, cudaStreamEndCapture(stream, &graph));

    succeed(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    expect_code(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(stream));
    expect_code(cudaErrorStreamCaptureImplicit, cudaMemsetAsync(number, 0, 1, cudaStreamLegacy));
    expect_code(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph));

    succeed(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    succeed(cudaEventRecord(fork, stream));
    expect_code(cudaErrorCapturedEvent, cudaEventQuery(fork));
    succeed(cudaStreamWaitEvent(other, fork));
    append<<<1, 1, 0, other>>>(number, 1);
    expect_code(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(stream, &graph));
    succeed(cudaStreamSynchronize(other));
    succeed(cudaStreamDestroy(other));
    succeed(cudaEventDestroy(fork));
}

int main()
{
    cudaStream_t stream;
    long *number = managed<long>(1);
    succeed(cudaStreamCreate(&stream));
    test_by_hand(number);
    test_updates(stream, number);
    test_refusals(stream, number);
    succeed(cudaStreamDestroy(stream));
    return expect_status();
}
