// Even and odd threads meet at different calls of ompx_sync_block_divergent,
// then read what a thread of the other side, in another warp, wrote.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { BLOCKS = 4, THREADS = 128, N = BLOCKS * THREADS };
static int in[N], out[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = i * 13 % 97 + 1;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(to : in) map(from : out)
    {
        static int even[THREADS / 2];
        static long odd[THREADS / 2];
#pragma omp allocate(even, odd) allocator(omp_pteam_mem_alloc)
        if (omp_is_initial_device())
            __builtin_trap();
        int t = ompx_thread_id_x(), i = ompx_block_id_x() * THREADS + t;
        if (t % 2 == 0) {
            even[t / 2] = in[i] * 5;
            ompx_sync_block_divergent(ompx_seq_cst);
            out[i] = odd[(t + 41) % THREADS / 2] - t;
        } else {
            odd[t / 2] = in[i] + 1000;
            ompx_sync_block_divergent(ompx_acq_rel);
            out[i] = even[(THREADS - 1 - t) / 2] * 3;
        }
    }
    for (int i = 0; i < N; i++) {
        int t = i % THREADS, *block = in + i - t;
        int want = t % 2 ? block[THREADS - 1 - t] * 15 : block[(t + 41) % THREADS] + 1000 - t;
        expect("out", i, out[i], want);
    }
    return expect_status();
}
