// The program of docs/tutorial.md. It has a bug, and would be slow on a GPU.
#include <stdio.h>

enum { N = 128 };
__managed__ int matrix[N][N], sums[N];

// Each block adds up one column.
__global__ void add_up()
{
    __shared__ int part[N];
    const unsigned t = threadIdx.x;
    part[t] = matrix[t][blockIdx.x];
    for (unsigned half = N / 2; half > 0; half /= 2) {
        if (t < half)
            part[t] += part[t + half];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = part[0];
}

int main()
{
    for (int i = 0; i < N * N; i++)
        matrix[i / N][i % N] = i / N + i % N;
    add_up<<<N, N>>>();
    cudaDeviceSynchronize();
    printf("%d, and it should be %d\n", sums[0], N * (N - 1) / 2);
}
