// Downloads a result into pinned memory asynchronously; with BUG, the host reads it without synchronizing.
#include "../check.h"

constexpr int N = 256;

__global__ void fill(int *out)
{
    out[threadIdx.x] = 7 * threadIdx.x + 1;
}

int main()
{
    int *device = device_zeros<int>(N), *pinned, sum = 0;
    CUDA(cudaMallocHost(&pinned, N * sizeof(int)));
    memset(pinned, 0, N * sizeof(int));
    cudaStream_t stream;
    CUDA(cudaStreamCreate(&stream));
    fill<<<1, N, 0, stream>>>(device);
    CUDA(cudaMemcpyAsync(pinned, device, N * sizeof(int), cudaMemcpyDeviceToHost, stream));
#ifndef BUG
    CUDA(cudaStreamSynchronize(stream));
#endif
    for (int i = 0; i < N; i++)
        sum += pinned[i]; // bug: data-race
    finish();
    expect("sum", 0, sum, 7 * N * (N - 1) / 2 + N);
    return bad != 0;
}
