#include <cuda_runtime.h>

void fill_with_multiples(int *out, int count, int of);

int main()
{
    int *device = nullptr, host[8] = {};
    cudaMalloc(&device, sizeof host);
    fill_with_multiples(device, 8, 3);
    return cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost) != cudaSuccess || host[7] != 21;
}
