#include <stdio.h>

__managed__ unsigned long long sum;

__global__ void add_squares()
{
    const unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    atomicAdd(&sum, i * i);
}

int main()
{
    add_squares<<<400, 250>>>();
    cudaDeviceSynchronize();
    printf("%llu\n", sum);
}
