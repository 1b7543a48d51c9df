// Launches from kernels: their order, their arguments and their errors.
#include "support.h"

__global__ void append(char digit, float4 padded, long *number, bool has_child)
{
    *number = 10 * *number + digit + (long)padded.w;
    if (has_child)
        append<<<1, 1>>>(0, padded, number, false);
}

__global__ void parent(long *number, int *errors)
{
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(8, {}, number, false);
    append<<<1, 1>>>(1, {0, 0, 0, 2}, number, true);
    append<<<1, 1>>>(5, {}, number, false);
    errors[0] = cudaGetLastError();
    append<<<1, 5000>>>(9, {}, number, false);
    errors[1] = cudaGetLastError();
    errors[2] = cudaGetLastError();
}

// The host first uses it after the kernel has.
static __constant__ int step;

__global__ void count_down(int *count, int left)
{
    *count += step;
    if (left > 1)
        count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(count, left - 1);
}

int main()
{
    long *number = managed<long>(1);
    int *errors = managed<int>(3), *count = managed<int>(1);
    const int two = 2;
    succeed(cudaMemcpyToSymbol(step, &two, sizeof two));
    parent<<<1, 1>>>(number, errors);
    count_down<<<1, 1>>>(count, 3000);
    finish();
    expect_equal(*number, 3258);
    expect_equal(errors[0], cudaSuccess);
    expect_equal(errors[1], cudaErrorInvalidConfiguration);
    expect_equal(errors[2], cudaSuccess);
    expect_equal(*count, 6000);
    return expect_status();
}
