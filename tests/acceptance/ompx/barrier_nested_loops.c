// Barriers inside nested loops whose trip counts and conditions differ from block to block.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { BLOCKS = 6, THREADS = 80, N = BLOCKS * THREADS };
static unsigned data[N], want[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        data[i] = want[i] = i * 2654435761u;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(tofrom : data)
    {
        static unsigned ring[THREADS];
#pragma omp allocate(ring) allocator(omp_pteam_mem_alloc)
        if (omp_is_initial_device())
            __builtin_trap();
        int b = ompx_block_id_x(), t = ompx_thread_id_x();
        unsigned v = data[b * THREADS + t];
        for (int round = 0; round < b; round++)
            for (int step = 0; step <= round; step++) {
                if ((b + step) % 3 != 0) {
                    ring[t] = v;
                    ompx_sync_block_acq_rel();
                    v = 3 * v + ring[(t + 33 + step) % THREADS];
                    ompx_sync_block_acq_rel();
                } else if (t % 5 == round) {
                    v ^= v >> 7;
                }
            }
        data[b * THREADS + t] = v;
    }
    for (int b = 0; b < BLOCKS; b++)
        for (int round = 0; round < b; round++)
            for (int step = 0; step <= round; step++) {
                unsigned old[THREADS], *v = want + b * THREADS;
                for (int t = 0; t < THREADS; t++)
                    old[t] = v[t];
                for (int t = 0; t < THREADS; t++)
                    if ((b + step) % 3 != 0)
                        v[t] = 3 * v[t] + old[(t + 33 + step) % THREADS];
                    else if (t % 5 == round)
                        v[t] ^= v[t] >> 7;
            }
    for (int i = 0; i < N; i++)
        expect("data", i, data[i], want[i]);
    return expect_status();
}
