// Cooperative groups of every kind, against sums that the host works out.
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>

#include "support.h"

namespace cg = cooperative_groups;

enum { THREADS = 256, BLOCKS = 3, ROWS = 16 };

__device__ int sum_of_ranks(const cg::thread_group &group, int *cells)
{
    int *first = cells + cg::this_thread_block().thread_rank() - group.thread_rank(), sum = 0;
    first[group.thread_rank()] = (int)group.thread_rank();
    group.sync();
    for (unsigned i = 0; i < group.size(); i++)
        sum += first[i];
    cg::sync(group);
    return sum;
}

__global__ void in_groups(int (*out)[THREADS], const int *in)
{
    __shared__ int cells[THREADS];
    const cg::thread_block block = cg::this_thread_block();
    const int t = (int)block.thread_rank();
    const auto large = cg::tiled_partition<128>(block);
    const auto warp = cg::tiled_partition<32>(large);
    const cg::thread_block_tile<4> four = cg::tiled_partition<4>(warp);
    out[0][t] = cg::reduce(large, t, cg::plus<int>());
    out[1][t] = cg::exclusive_scan(large, t);
    out[2][t] = large.shfl(t, 70) + large.any(t == 200) + 2 * large.all(t < 128);
    out[3][t] = sum_of_ranks(large, cells);
    out[4][t] = sum_of_ranks(cg::tiled_partition(block, 8), cells);
    out[5][t] = (int)(four.ballot(t & 1) + 100 * four.meta_group_rank() + 1000 * warp.meta_group_size());
    out[6][t] = (int)four.shfl_xor(double2{0, (double)t}, 3).y;
    const cg::coalesced_group thirds = cg::labeled_partition(warp, t % 32 % 3);
    out[7][t] = cg::reduce(thirds, t % 32, cg::plus<int>());
    out[8][t] = thirds.shfl_down(t, 1);
    out[9][t] = (int)cg::binary_partition(warp, t % 32 < 5).size();
    out[10][t] = (int)cg::tiled_partition(thirds, 4).size();
    block.sync();
    cg::memcpy_async(block, cells, in, sizeof cells);
    cg::wait(block);
    out[11][t] = cells[THREADS - 1 - t];
}

// Some threads leave before the first barrier.
__global__ void in_grid(int *turns, int *seen)
{
    const cg::grid_group grid = cg::this_grid();
    if (threadIdx.x < 40)
        return;
    for (int round = 0; round < 3; round++) {
        atomicAdd(turns, 1);
        grid.sync();
        seen[grid.thread_rank()] += *turns;
        grid.sync();
    }
}

int main()
{
    auto *out = managed<int[THREADS]>(ROWS);
    int *in = managed<int>(THREADS);
    for (int t = 0; t < THREADS; t++)
        in[t] = 3 * t;
    in_groups<<<1, dim3(16, 16)>>>(out, in);
    finish();
    for (int t = 0; t < THREADS; t++) {
        const int first = t / 128 * 128, lane = t % 32, third = lane % 3, members = third == 2 ? 10 : 11;
        const int wanted[] = {128 * first + 127 * 64,
                              (t - first) * (first + t - 1) / 2,
                              first + 70 + (first ? 1 : 2),
                              127 * 64,
                              28,
                              10 + 100 * (lane / 4) + 4000,
                              t ^ 3,
                              members * third + 3 * members * (members - 1) / 2,
                              lane + 3 < 32 ? t + 3 : t,
                              lane < 5 ? 5 : 27,
                              lane / 3 < 8 ? 4 : members - 8,
                              3 * (THREADS - 1 - t)};
        int row = 0;
        for (const int value : wanted) {
            expect("row", 1000L * row + t, out[row][t], value);
            row++;
        }
    }

    int *turns = managed<int>(1), *seen = managed<int>(BLOCKS * THREADS);
    void *arguments[] = {(void *)&turns, (void *)&seen};
    succeed(cudaLaunchCooperativeKernel(in_grid, BLOCKS, THREADS, arguments));
    finish();
    for (int i = 0; i < BLOCKS * THREADS; i++)
        expect("seen", i, seen[i], i % THREADS < 40 ? 0 : 6 * BLOCKS * (THREADS - 40));
    return expect_status();
}
