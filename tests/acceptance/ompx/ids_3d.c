// Every thread of a 3x2x2 grid of 8x3x2 blocks records its ids and the launch sizes.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { THREADS = 8 * 3 * 2, N = 3 * 2 * 2 * THREADS };
static int out[N][12];

int main(void)
{
#pragma omp target teams ompx_bare num_teams(3, 2, 2) thread_limit(8, 3, 2) map(from : out)
    {
        if (omp_is_initial_device())
            __builtin_trap();
        int block = ompx_block_id_x() + 3 * (ompx_block_id_y() + 2 * ompx_block_id_z());
        int thread = ompx_thread_id_x() + 8 * (ompx_thread_id_y() + 3 * ompx_thread_id_z());
        int *row = out[block * THREADS + thread];
        for (int d = 0; d < 3; d++) {
            row[d] = ompx_thread_id(d);
            row[3 + d] = ompx_block_id(d);
            row[6 + d] = ompx_block_dim(d);
            row[9 + d] = ompx_grid_dim(d);
        }
    }
    for (int i = 0; i < N; i++) {
        int t = i % THREADS, b = i / THREADS;
        int want[12] = {t % 8, t / 8 % 3, t / 24, b % 3, b / 3 % 2, b / 6, 8, 3, 2, 3, 2, 2};
        for (int k = 0; k < 12; k++)
            expect("out", i * 12 + k, out[i][k], want[k]);
    }
    return expect_status();
}
