// One stream produces an array and another consumes it; with BUG, the consumer does not wait for the event.
#include "../check.h"

constexpr int N = 256;

__global__ void produce(int *middle)
{
    middle[threadIdx.x] = 3 * threadIdx.x + 1;
}
__global__ void consume(const int *middle, int *out)
{
    out[threadIdx.x] = 2 * middle[threadIdx.x]; // bug: data-race
}

int main()
{
    int *middle = device_zeros<int>(N), *out = device_zeros<int>(N);
    cudaStream_t producer, consumer;
    cudaEvent_t produced;
    CUDA(cudaStreamCreate(&producer));
    CUDA(cudaStreamCreate(&consumer));
    CUDA(cudaEventCreate(&produced));
    produce<<<1, N, 0, producer>>>(middle);
    CUDA(cudaEventRecord(produced, producer));
#ifndef BUG
    CUDA(cudaStreamWaitEvent(consumer, produced));
#endif
    consume<<<1, N, 0, consumer>>>(middle, out);
    finish();
    auto got = to_host(out, N);
    for (int i = 0; i < N; i++)
        expect("out", i, got[i], 6 * i + 2);
    return bad != 0;
}
