// Prints the name, the best time in milliseconds and a digest of the result, for each kernel.
#include <algorithm>
#include <chrono>
#include <stdio.h>

enum { N = 1 << 22, BLOCK = 256, TURNS = 20 };

__global__ void branch(unsigned *out)
{
    const unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    if (i % 3 == 0)
        out[i] = i * 7;
    else
        out[i] = i + 1;
}

__global__ void collatz(unsigned *out)
{
    const unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    unsigned steps = 0;
    for (unsigned value = i % 27 + 1; value != 1 && steps < 20; steps++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    out[i] = steps;
}

__global__ void reduce(unsigned *out)
{
    __shared__ unsigned sums[BLOCK];
    sums[threadIdx.x] = blockIdx.x ^ threadIdx.x;
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    out[blockIdx.x * BLOCK + threadIdx.x] = sums[threadIdx.x];
}

static void run(const char *name, void (*kernel)(unsigned *), unsigned *out)
{
    std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
    for (int turn = 0; turn < TURNS; turn++) {
        const auto began = std::chrono::steady_clock::now();
        kernel<<<N / BLOCK, BLOCK>>>(out);
        cudaDeviceSynchronize();
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - began);
    }
    unsigned digest = 0;
    for (int i = 0; i < N; i++)
        digest = digest * 31 + out[i];
    printf("%s %.3f %x\n", name, best.count(), digest);
}

int main()
{
    unsigned *out;
    cudaMallocManaged(&out, N * sizeof *out);
    run("branch", branch, out);
    run("collatz", collatz, out);
    run("reduce", reduce, out);
}
