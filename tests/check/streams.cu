// Bugs between streams and the host. With an argument, it has those that its lines are marked with.
#include <atomic>

#include "expect.h"

constexpr int N = 1000;

__global__ void fill(int *out, int stride, int value)
{
    out[threadIdx.x * stride] = value;
}

__global__ void add(int *sum, const int *in)
{
    atomicAdd(sum, in[threadIdx.x]); // bug: data-race
}

static cudaStream_t first, second, apart;

// The legacy stream orders all but those that are not blocking, also long after its work has ended.
static void default_stream(bool bug, int *data, int *sum)
{
    fill<<<1, N, 0, first>>>(data, 1, 1);
    cudaMemsetAsync(sum, 0, sizeof *sum);
    cudaEvent_t cleared;
    cudaEventCreate(&cleared);
    cudaEventRecord(cleared);
    add<<<1, N, 0, bug ? apart : second>>>(sum, data);
    cudaStreamWaitEvent(first, cleared);
    add<<<1, N, 0, first>>>(sum, data);
    cudaDeviceSynchronize();
    expect_equal(*sum, 2 * N);
    cudaEventDestroy(cleared);
}

static void interleaved_parts(bool bug, int *data, int *pinned)
{
    fill<<<1, N / 4, 0, first>>>(data, 2, 2);
    fill<<<1, N / 4, 0, second>>>(data + 1, 2, 3);
    pinned[0] = 4;
    cudaMemcpyAsync(data + N / 2 - bug, pinned, sizeof(int), cudaMemcpyDefault, apart); // bug: data-race
    pinned[1 - bug] = 5;                                                                // bug: data-race
    cudaDeviceSynchronize();
}

static void free_in_order(bool bug)
{
    int *memory;
    cudaMallocAsync(&memory, N * sizeof *memory, first);
    cudaStreamSynchronize(first);
    fill<<<1, N, 0, second>>>(memory, 1, 1);
    cudaFreeAsync(memory, bug ? first : second); // bug: use-after-free
    cudaDeviceSynchronize();
}

static void other_waits(bool bug, int *managed)
{
    fill<<<1, 1, 0, first>>>(managed, 1, 6);
    while (cudaStreamQuery(first) == cudaErrorNotReady) {
    }
    expect_equal(*managed, 6);
    static std::atomic<bool> has_ended;
    fill<<<1, 1, 0, first>>>(managed, 1, 7);
    cudaLaunchHostFunc(first, [](void *) { has_ended = true; }, nullptr);
    while (!has_ended) {
    }
    expect_equal(*managed, 7);
    fill<<<1, 1, 0, first>>>(managed, 1, 8);
    cudaStreamSynchronize(bug ? second : first);
    expect_equal(*managed, 8); // bug: data-race
}

int main(int argc, char **)
{
    int *data, *managed, *pinned;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaMalloc(&data, N * sizeof *data);
    cudaMallocManaged(&managed, sizeof *managed);
    cudaMallocHost(&pinned, 2 * sizeof *pinned);
    default_stream(argc > 1, data, managed);
    interleaved_parts(argc > 1, data, pinned);
    free_in_order(argc > 1);
    other_waits(argc > 1, managed);
    return expect_status();
}
