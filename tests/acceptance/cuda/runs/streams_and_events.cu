// Chunks pass through an upload, a compute and a download stream, joined by events and reusing two device
// buffers; a host function adds up each chunk. Then blocking streams are ordered by the default stream alone.
#include "../check.h"

constexpr int CHUNKS = 6, N = 256;
struct Chunk {
    int values[N];
    i64 sum;
    int position;
};
int finished;

__global__ void affine(int *values, int factor, int offset)
{
    values[threadIdx.x] = values[threadIdx.x] * factor + offset;
}

void CUDART_CB add_up(void *argument)
{
    Chunk *chunk = (Chunk *)argument;
    chunk->sum = 0;
    for (int value : chunk->values)
        chunk->sum += value;
    chunk->position = finished++;
}

int main()
{
    cudaStream_t up, compute, down;
    CUDA(cudaStreamCreateWithFlags(&up, cudaStreamNonBlocking));
    CUDA(cudaStreamCreate(&compute));
    CUDA(cudaStreamCreate(&down));
    cudaEvent_t uploaded, computed, vacated[2];
    CUDA(cudaEventCreateWithFlags(&uploaded, cudaEventDisableTiming));
    CUDA(cudaEventCreateWithFlags(&computed, cudaEventDisableTiming));
    for (cudaEvent_t &event : vacated)
        CUDA(cudaEventCreate(&event));
    Chunk *chunks;
    CUDA(cudaMallocHost(&chunks, CHUNKS * sizeof(Chunk)));
    int *buffers = device_zeros<int>(2 * N);

    for (int c = 0; c < CHUNKS;
         c++) { // a wait refers to the latest record before it, so events can be reused
        int *buffer = buffers + c % 2 * N;
        for (int i = 0; i < N; i++)
            chunks[c].values[i] = c + i;
        CUDA(cudaStreamWaitEvent(up, vacated[c % 2]));
        CUDA(cudaMemcpyAsync(buffer, chunks[c].values, N * sizeof(int), cudaMemcpyHostToDevice, up));
        CUDA(cudaEventRecord(uploaded, up));
        CUDA(cudaStreamWaitEvent(compute, uploaded));
        affine<<<1, N, 0, compute>>>(buffer, 3, c);
        CUDA(cudaEventRecord(computed, compute));
        CUDA(cudaStreamWaitEvent(down, computed));
        CUDA(cudaMemcpyAsync(chunks[c].values, buffer, N * sizeof(int), cudaMemcpyDeviceToHost, down));
        CUDA(cudaEventRecord(vacated[c % 2], down));
        CUDA(cudaLaunchHostFunc(down, add_up, &chunks[c]));
    }
    CUDA(cudaStreamSynchronize(down));
    for (int c = 0; c < CHUNKS; c++) {
        expect("sum", c, chunks[c].sum, 4 * c * N + 3 * N * (N - 1) / 2);
        expect("position", c, chunks[c].position, c);
    }

    CUDA(cudaMemsetAsync(buffers, 0, N * sizeof(int), compute));
    affine<<<1, N, 0, compute>>>(buffers, 2, 1);
    affine<<<1, N>>>(buffers, 3, 2);
    affine<<<1, N, 0, down>>>(buffers, 5, 3);
    expect_all("through the default stream", to_host(buffers, N), std::vector<int>(N, 28));
    return bad != 0;
}
