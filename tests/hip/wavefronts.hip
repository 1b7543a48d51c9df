// All that depends on the size of a wavefront. It is built for 32 lanes and for 64.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>

#include "support.h"

namespace groups = cooperative_groups;
typedef unsigned long long mask;

// The last wavefront has 8 lanes.
constexpr int THREADS = 136;
constexpr mask ALL = ~0ULL >> (64 - warpSize);

struct record {
    mask ballot, active, equal, of_tile;
    double up;
    int sum, crossed, segment, first, rank, rows, swizzled, tile_sum, coalesced, reduced, stepped, nvidia, id;
    unsigned shifted;
    float halved;
};

__global__ void exchange(record *records, unsigned one)
{
    const int thread = threadIdx.x, lane = __lane_id();
    record &own = records[thread];
    own.ballot = __ballot(thread % 3 == 0);
    own.sum = 1;
    for (int gap = warpSize / 2; gap > 0; gap /= 2)
        own.sum += __shfl_down(own.sum, gap);
    own.up = __shfl_up(thread + 0.5, 3);
    own.crossed = __shfl_xor(thread, warpSize - 1);
    own.segment = __shfl(thread, 2, 8);
    own.halved = __shfl(__half(thread), 1);
    own.equal = __match_any(thread % 5);
    own.reduced = __reduce_add_sync(ALL, lane);
    own.shifted = one << lane;
    own.id = (int)__ockl_get_global_id(0);
    own.nvidia = __nvvm_shfl_sync_idx_i32(~0U, thread, 1, 31);
    own.rank = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
    own.rows = __builtin_amdgcn_update_dpp(-1, thread, 0x112, 0xf, 0xf, false);
    own.swizzled = __builtin_amdgcn_ds_swizzle(thread, 0x041f);
    if (thread % 4 == 1) {
        own.active = __activemask();
        own.first = __builtin_amdgcn_readfirstlane(thread);
        const groups::coalesced_group present = groups::coalesced_threads();
        own.coalesced = present.shfl(thread, present.size() - 1);
    }
    if (thread < 128) {
        const auto tile = groups::tiled_partition<warpSize>(groups::this_thread_block());
        own.tile_sum = groups::reduce(tile, 1, groups::plus<int>());
        own.of_tile = groups::tiled_partition<16>(tile).ballot(thread % 16 < 3);
    }
}

// The lanes are in step, so neither half needs a barrier of the block.
__global__ void add_in_step(record *records)
{
    __shared__ int cells[2 * warpSize];
    volatile int *shared = cells;
    const int lane = threadIdx.x;
    cells[lane] = lane;
    cells[lane + warpSize] = 0;
    __builtin_amdgcn_wave_barrier();
    for (int gap = warpSize / 2; gap > 0; gap /= 2)
        shared[lane] = shared[lane] + shared[lane + gap];
    records[lane].stepped = shared[0];
}

static mask lanes_where(int first, int period, int rest)
{
    mask lanes = 0;
    for (int lane = 0; lane < warpSize && first + lane < THREADS; lane++)
        lanes |= (mask)((first + lane) % period == rest) << lane;
    return lanes;
}

int main()
{
    hipDeviceProp_t properties;
    int size = 0;
    succeed(hipGetDeviceProperties(&properties, 0));
    succeed(hipDeviceGetAttribute(&size, hipDeviceAttributeWarpSize, 0));
    expect_equal(warpSize, LANES);
    expect_equal(properties.warpSize, LANES);
    expect_equal(size, LANES);
    expect_true(strcmp(properties.gcnArchName, LANES == 64 ? "gfx90a" : "gfx1030") == 0);
    expect_equal(properties.major, LANES == 64 ? 9 : 10);

    record *records = managed<record>(THREADS);
    hipLaunchKernelGGL(exchange, 1, THREADS, 0, 0, records, 1U);
    add_in_step<<<1, warpSize>>>(records);
    finish();
    expect_equal(records[5].stepped, warpSize * (warpSize - 1) / 2.0);
    for (int thread = 0; thread < THREADS; thread++) {
        const record &own = records[thread];
        const int lane = thread % warpSize, first = thread - lane, count = min(warpSize, THREADS - first);
        expect("ballot", thread, own.ballot == lanes_where(first, 3, 0), true);
        expect("match", thread, own.equal == lanes_where(first, 5, thread % 5), true);
        if (lane == 0)
            expect("sum", thread, own.sum, count);
        expect("up", thread, own.up, (lane < 3 ? thread : thread - 3) + 0.5);
        expect("xor", thread, own.crossed, count == warpSize ? thread ^ (warpSize - 1) : 0);
        expect("segment", thread, own.segment, thread - thread % 8 + 2);
        expect("half", thread, own.halved, first + 1);
        expect("reduction", thread, own.reduced, count * (count - 1) / 2.0);
        expect("shift", thread, own.shifted, 1U << lane % 32);
        expect("id", thread, own.id, thread);
        expect("NVIDIA's shuffle", thread, own.nvidia, thread - thread % 32 + 1);
        expect("rank", thread, own.rank, lane);
        expect("row", thread, own.rows, thread % 16 < 2 ? -1 : thread - 2);
        expect("swizzle", thread, own.swizzled, thread ^ 1);
        if (thread % 4 == 1) {
            expect("active", thread, own.active == lanes_where(first, 4, 1), true);
            expect("first", thread, own.first, first + 1);
            expect("coalesced", thread, own.coalesced, first + count - 3);
        }
        if (thread < 128) {
            expect("tile", thread, own.tile_sum, warpSize);
            expect("tile's ballot", thread, own.of_tile, 7);
        }
    }
    return expect_status();
}
