// The last block to arrive adds the blocks' sums; with BUG, no fence orders a block's sum before its arrival.
#include "../check.h"

constexpr int BLOCKS = 16, N = BLOCKS * 32;

__global__ void sum(const int *in, int *partial, int *arrived, int *total)
{
    int mine = in[blockIdx.x * 32 + threadIdx.x];
    for (int gap = 16; gap; gap /= 2)
        mine += __shfl_down_sync(ALL_LANES, mine, gap);
    if (threadIdx.x != 0)
        return;
    partial[blockIdx.x] = mine; // bug: data-race
#ifndef BUG
    __threadfence();
#endif
    if (atomicAdd(arrived, 1) != BLOCKS - 1)
        return;
    __threadfence();
    int all = 0;
    for (int b = 0; b < BLOCKS; b++)
        all += partial[b]; // bug: data-race
    *total = all;
#ifndef BUG
    *arrived = 0;
#endif
}

int main()
{
    auto in = numbers(N, 1000);
    int *total = device_zeros<int>(1), want = 0;
    sum<<<BLOCKS, 32>>>(to_device(in), device_zeros<int>(BLOCKS), device_zeros<int>(1), total);
    for (int value : in)
        want += value;
    expect("total", 0, to_host(total, 1)[0], want);
    return bad != 0;
}
