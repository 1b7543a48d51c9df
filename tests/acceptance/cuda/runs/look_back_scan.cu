// A prefix sum in one pass. A block takes a tile by ticket, publishes the tile's sum, and looks back over
// earlier tiles until one has its full prefix. State and value share a word. It waits only for blocks that
// have started.
#include "patience.h"

constexpr int TILES = 60, THREADS = 64, N = TILES * THREADS;
constexpr u64 SUM = 1ull << 32, PREFIX = 2ull << 32;

__global__ void scan(const u32 *in, u32 *out, u64 *status, int *tickets)
{
    __shared__ int tile;
    __shared__ u32 cells[THREADS], before;
    int t = threadIdx.x;
    if (t == 0)
        tile = atomicAdd(tickets, 1);
    __syncthreads();
    u32 sum = in[tile * THREADS + t];
    for (int gap = 1; gap < THREADS; gap *= 2) {
        cells[t] = sum;
        __syncthreads();
        if (t >= gap)
            sum += cells[t - gap];
        __syncthreads();
    }
    if (t == THREADS - 1) {
        atomicExch(&status[tile], SUM | sum);
        Patience patience;
        u32 earlier = 0;
        for (int look = tile - 1; look >= 0 && patience.lasts();) {
            u64 word = atomicAdd(&status[look], 0);
            if (word == 0)
                continue;
            earlier += u32(word);
            look = word & PREFIX ? -1 : look - 1;
        }
        atomicExch(&status[tile], PREFIX | (earlier + sum));
        before = earlier;
    }
    __syncthreads();
    out[tile * THREADS + t] = before + sum;
}

int main()
{
    auto values = numbers<u32>(N, 1000);
    u32 *out = device_zeros<u32>(N);
    scan<<<TILES, THREADS>>>(to_device(values), out, device_zeros<u64>(TILES), device_zeros<int>(1));
    for (int i = 1; i < N; i++)
        values[i] += values[i - 1];
    expect_all("prefix", to_host(out, N), values);
    expect_no_wait_gave_up();
    return bad != 0;
}
