// In 1024-thread blocks, a private array written before a barrier is read after it,
// at indices that come from another thread.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { BLOCKS = 2, THREADS = 1024, N = BLOCKS * THREADS, LEN = 67 };
static int in[N], out[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = i * 31 % 509;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(to : in) map(from : out)
    {
        static int pick[THREADS];
#pragma omp allocate(pick) allocator(omp_pteam_mem_alloc)
        if (omp_is_initial_device())
            __builtin_trap();
        int t = ompx_thread_id_x(), i = ompx_block_id_x() * THREADS + t, mine[LEN];
        for (int k = 0; k < LEN; k++)
            mine[(k + t) % LEN] = i * 100 + k;
        pick[t] = in[i];
        ompx_sync_block_acq_rel();
        int p = pick[THREADS - 1 - t];
        out[i] = mine[p % LEN] + 2 * mine[p / 8];
    }
    for (int i = 0; i < N; i++) {
        int t = i % THREADS, p = in[i - t + THREADS - 1 - t], mine[LEN];
        for (int k = 0; k < LEN; k++)
            mine[(k + t) % LEN] = i * 100 + k;
        expect("out", i, out[i], mine[p % LEN] + 2 * mine[p / 8]);
    }
    return expect_status();
}
