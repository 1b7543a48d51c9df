// A filter whose taps are __constant__, whose samples are __device__ arrays and whose total is __managed__.
// A second run follows a copy into the middle of the taps.
#include "../check.h"

constexpr int N = 500, TAPS = 5;
__constant__ int taps[TAPS] = {1, 4, 6, 4, 1};
__device__ int samples[N + TAPS], filtered[N];
__device__ int bias = 7;
__managed__ int total = 100;

__global__ void filter()
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = bias;
    if (i >= N)
        return;
    for (int k = 0; k < TAPS; k++)
        sum += taps[k] * samples[i + k];
    filtered[i] = sum;
    atomicAdd(&total, sum);
}

int main()
{
    auto in = numbers(N + TAPS, 100);
    CUDA(cudaMemcpyToSymbol(samples, in.data(), sizeof samples));
    size_t size;
    int *address, host_taps[TAPS] = {1, 4, 6, 4, 1}, want_total = 100;
    CUDA(cudaGetSymbolSize(&size, filtered));
    CUDA(cudaGetSymbolAddress((void **)&address, filtered));
    expect("size", 0, size, N * sizeof(int));
    expect("first total", 0, total, 100);

    for (int run = 0; run < 2; run++) {
        filter<<<4, 128>>>();
        finish();
        std::vector<int> want(N, 7), got(N);
        for (int i = 0; i < N; i++) {
            for (int k = 0; k < TAPS; k++)
                want[i] += host_taps[k] * in[i + k];
            want_total += want[i];
        }
        CUDA(cudaMemcpyFromSymbol(got.data(), filtered, sizeof filtered));
        expect_all("by symbol", got, want);
        expect_all("by address", to_host(address, N), want);
        expect("total", run, total, want_total);

        host_taps[2] = -9, host_taps[3] = 2;
        CUDA(cudaMemcpyToSymbol(taps, &host_taps[2], 2 * sizeof(int), 2 * sizeof(int)));
        total = want_total = -1;
    }
    return bad != 0;
}
