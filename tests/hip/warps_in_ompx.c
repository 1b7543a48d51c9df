/* ompx and <gpuintrin.h> under HEDDLE_WARP_SIZE=64. */
#include <gpuintrin.h>
#include <ompx.h>

#include "expect.h"

enum { THREADS = 128 };

int main(void)
{
    uint64_t ballots[THREADS], longs[THREADS];
    int lanes[THREADS], sums[THREADS], scans[THREADS];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) \
    map(from : ballots, longs, lanes, sums, scans)
    {
        int thread = ompx_thread_id_x(), sum = thread;
        ballots[thread] = ompx_ballot_sync(~0UL, thread % 64 >= 60);
        for (int gap = 32; gap > 0; gap /= 2)
            sum += ompx_shfl_down_sync_i(~0UL, sum, gap, 64);
        sums[thread] = sum;
#ifdef __NVPTX__
        lanes[thread] = (int)(__gpu_num_lanes() + __gpu_lane_id());
        scans[thread] = (int)__gpu_lane_scan_u32(__gpu_lane_mask(), 1);
        longs[thread] = __gpu_shuffle_idx_u64(~0UL, 50, (uint64_t)thread << 40, 64);
#else
        lanes[thread] = scans[thread] = (int)(longs[thread] = 0);
#endif
    }
    for (int thread = 0; thread < THREADS; thread++) {
        expect("ballot", thread, ballots[thread], 0xfUL << 60);
        expect("lane", thread, lanes[thread], 64 + thread % 64);
        expect("scan", thread, scans[thread], 1 + thread % 64);
        expect("long", thread, longs[thread], (uint64_t)(thread - thread % 64 + 50) << 40);
    }
    expect_equal(sums[64], 64 * 64 + 63 * 32);
    return expect_status();
}
