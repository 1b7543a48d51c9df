// A noinline block-wide sum holds the barriers; the kernel calls it from two places.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { BLOCKS = 5, THREADS = 128, N = BLOCKS * THREADS };
static int in[N], out[N];

__attribute__((noinline)) static int block_sum(int *scratch, int value)
{
    int t = ompx_thread_id_x();
    scratch[t] = value;
    ompx_sync_block_acq_rel();
    for (int half = ompx_block_dim_x() / 2; half > 0; half /= 2) {
        if (t < half)
            scratch[t] += scratch[t + half];
        ompx_sync_block_acq_rel();
    }
    int sum = scratch[0];
    ompx_sync_block_acq_rel();
    return sum;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = (i * i + i / 128 * 9) % 61;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(to : in) map(from : out)
    {
        static int scratch[THREADS];
#pragma omp allocate(scratch) allocator(omp_pteam_mem_alloc)
        if (omp_is_initial_device())
            __builtin_trap();
        int i = ompx_block_id_x() * THREADS + ompx_thread_id_x();
        int offset = in[i] - block_sum(scratch, in[i]) / THREADS;
        out[i] = block_sum(scratch, offset * offset) + offset;
    }
    for (int base = 0; base < N; base += THREADS) {
        int mean = 0, squares = 0;
        for (int i = base; i < base + THREADS; i++)
            mean += in[i];
        mean /= THREADS;
        for (int i = base; i < base + THREADS; i++)
            squares += (in[i] - mean) * (in[i] - mean);
        for (int i = base; i < base + THREADS; i++)
            expect("out", i, out[i], squares + in[i] - mean);
    }
    return expect_status();
}
