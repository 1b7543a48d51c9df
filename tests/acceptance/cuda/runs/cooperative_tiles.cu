// Tiles of 8 threads sum and scan their values, tiles of 32 find a maximum, and coalesced groups in a branch
// append to a list with one atomic each. The result holds however the threads happen to be coalesced.
#include "../check.h"
#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

constexpr int BLOCKS = 3, THREADS = 96, N = BLOCKS * THREADS;

__global__ void summarize(const int *in, int *sums, int *prefixes, int *maxima, int *list, int *length)
{
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    int i = block.group_index().x * block.size() + block.thread_rank(), value = in[i];
    int sum = cg::reduce(eight, value, cg::plus<int>()), most = cg::reduce(warp, value, cg::greater<int>());
    prefixes[i] = cg::exclusive_scan(eight, value);
    int warp_index = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    if (eight.thread_rank() == 7)
        sums[warp_index * 4 + eight.meta_group_rank()] = sum;
    if (warp.thread_rank() == 0)
        maxima[warp_index] = most;
    if (value % 3 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        int base = 0;
        if (active.thread_rank() == 0)
            base = atomicAdd(length, int(active.size()));
        list[active.shfl(base, 0) + active.thread_rank()] = i;
    }
}

int main()
{
    auto in = numbers(N, 1000);
    int *sums = device_zeros<int>(N / 8), *prefixes = device_zeros<int>(N),
        *maxima = device_zeros<int>(N / 32);
    int *list = device_zeros<int>(N), *length = device_zeros<int>(1);
    summarize<<<BLOCKS, dim3(16, 6)>>>(to_device(in), sums, prefixes, maxima, list, length);
    std::vector<int> want_sums(N / 8), want_prefixes(N), want_maxima(N / 32), want_list;
    for (int i = 0; i < N; i++) {
        want_prefixes[i] = want_sums[i / 8];
        want_sums[i / 8] += in[i];
        want_maxima[i / 32] = std::max(want_maxima[i / 32], in[i]);
        if (in[i] % 3 == 0)
            want_list.push_back(i);
    }
    expect_all("sums", to_host(sums, N / 8), want_sums);
    expect_all("prefixes", to_host(prefixes, N), want_prefixes);
    expect_all("maxima", to_host(maxima, N / 32), want_maxima);
    expect("length", 0, to_host(length, 1)[0], want_list.size());
    auto got = to_host(list, want_list.size());
    std::sort(got.begin(), got.end());
    expect_all("list", got, want_list);
    return bad != 0;
}
