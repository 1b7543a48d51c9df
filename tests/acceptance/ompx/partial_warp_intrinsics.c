// <gpuintrin.h> in 10x7 blocks: warps span rows and the third warp has only 6 lanes.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { BLOCKS = 3, THREADS = 70, N = BLOCKS * THREADS };
static int out[N][4];

#ifdef __NVPTX__
#include <gpuintrin.h>
static void probe(int *row, int value, int lanes)
{
    uint64_t mask = (1UL << lanes) - 1;
    int lane = __gpu_lane_id();
    row[0] = 100 * __gpu_num_lanes() + lane;
    row[1] = __gpu_read_first_lane_u32(mask, value);
    row[2] = __gpu_shuffle_idx_u32(mask, lanes - 1 - lane, value, 32);
    row[3] = __builtin_popcountl(__gpu_ballot(mask, value % 4 == 1));
}
#else
static void probe(int *row, int value, int lanes) {}
#endif

int main(void)
{
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(10, 7) map(from : out)
    {
        if (omp_is_initial_device())
            __builtin_trap();
        int t = ompx_thread_id_x() + 10 * ompx_thread_id_y(), i = ompx_block_id_x() * THREADS + t;
        probe(out[i], 3 * i + 2, t < 64 ? 32 : 6);
    }
    for (int i = 0; i < N; i++) {
        int t = i % THREADS, lane = t % 32, first = i - lane, lanes = t < 64 ? 32 : 6, count = 0;
        for (int k = first; k < first + lanes; k++)
            count += (3 * k + 2) % 4 == 1;
        expect("lane", i, out[i][0], 3200 + lane);
        expect("first", i, out[i][1], 3 * first + 2);
        expect("mirror", i, out[i][2], 3 * (first + lanes - 1 - lane) + 2);
        expect("count", i, out[i][3], count);
    }
    return expect_status();
}
