// Twenty steps of a stencil on a ring in one cooperative launch, with grid.sync between steps. The grid is as
// large as the occupancy query allows, up to 12 blocks.
#include "../check.h"
#include <algorithm>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

constexpr int N = 2000, THREADS = 64;

__global__ void evolve(u32 *from, u32 *to, int steps)
{
    cg::grid_group grid = cg::this_grid();
    for (int s = 0; s < steps; s++) {
        for (int i = grid.thread_rank(); i < N; i += grid.size())
            to[i] = from[(i + N - 301) % N] + 3 * from[i] + (from[(i + 1) % N] >> 1);
        grid.sync();
        u32 *older = from;
        from = to, to = older;
    }
}

int main()
{
    int supported, processors, per_processor, steps = 20;
    CUDA(cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0));
    CUDA(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_processor, evolve, THREADS, 0));
    expect("cooperative launches supported", 0, supported, 1);
    auto ring = numbers<u32>(N, 1000), next = ring;
    u32 *a = to_device(ring), *b = device_zeros<u32>(N);
    void *arguments[] = {&a, &b, &steps};
    CUDA(cudaLaunchCooperativeKernel((void *)evolve, std::min(12, processors * per_processor), THREADS,
                                     arguments));
    for (int s = 0; s < steps; s++) {
        for (int i = 0; i < N; i++)
            next[i] = ring[(i + N - 301) % N] + 3 * ring[i] + (ring[(i + 1) % N] >> 1);
        ring.swap(next);
    }
    expect_all("ring", to_host(a, N), ring);
    return bad != 0;
}
