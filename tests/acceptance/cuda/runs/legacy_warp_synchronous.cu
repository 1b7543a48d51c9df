// The old-style sum: the last warp finishes through a volatile pointer with no __syncwarp, and the last block
// to arrive adds the blocks' sums after a __threadfence. The warp part is not guaranteed since Volta, but
// works on hardware because the lanes stay together, and much existing code counts on it.
#include "../check.h"

constexpr int BLOCKS = 24, THREADS = 128, N = 10000;
__device__ u32 arrived;

__device__ int block_sum(int *tile, int value)
{
    int t = threadIdx.x;
    tile[t] = value;
    __syncthreads();
    if (t < 64)
        tile[t] += tile[t + 64];
    __syncthreads();
    if (t < 32) {
        volatile int *v = tile;
        v[t] += v[t + 32];
        v[t] += v[t + 16];
        v[t] += v[t + 8];
        v[t] += v[t + 4];
        v[t] += v[t + 2];
        v[t] += v[t + 1];
    }
    __syncthreads();
    return tile[0];
}

__global__ void sum(const int *in, volatile int *partial, int *total)
{
    __shared__ int tile[THREADS];
    __shared__ bool last;
    int mine = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < N; i += BLOCKS * THREADS)
        mine += in[i];
    mine = block_sum(tile, mine);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = mine;
        __threadfence();
        last = atomicInc(&arrived, BLOCKS - 1) == BLOCKS - 1; // wraps to 0 for the next launch
    }
    __syncthreads();
    if (!last)
        return;
    mine = block_sum(tile, threadIdx.x < BLOCKS ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0)
        *total = mine;
}

int main()
{
    int *partial = device_zeros<int>(BLOCKS), *total = device_zeros<int>(1);
    for (int run = 0; run < 3; run++) {
        auto in = numbers(N, 1000, run);
        sum<<<BLOCKS, THREADS>>>(to_device(in), partial, total);
        int want = 0;
        for (int value : in)
            want += value;
        expect("total", run, to_host(total, 1)[0], want);
    }
    return bad != 0;
}
