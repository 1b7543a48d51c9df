// Three ways to transpose a matrix, for `heddle profile --gpu`.
#include <stdio.h>

enum { N = 256, TILE = 32 };
__managed__ float in[N][N], out[N][N];

__global__ void naive()
{
    const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    out[x][y] = in[y][x];
}

__global__ void tiled()
{
    __shared__ float tile[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[y][x] = in[top + y][left + x];
    __syncthreads();
    out[left + y][top + x] = tile[x][y];
}

__global__ void padded()
{
    __shared__ float tile[TILE][TILE + 1];
    const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[y][x] = in[top + y][left + x];
    __syncthreads();
    out[left + y][top + x] = tile[x][y];
}

int main()
{
    void (*const kernels[])() = {naive, tiled, padded};
    int wrong = 0, first = 0;
    for (auto kernel : kernels) {
        for (int i = 0; i < N * N; i++)
            in[i / N][i % N] = (float)first++;
        kernel<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>();
        cudaDeviceSynchronize();
        for (int i = 0; i < N * N; i++)
            wrong += out[i % N][i / N] != in[i / N][i % N];
    }
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
