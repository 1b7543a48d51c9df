// Each side of a data-dependent branch takes its own ballot, under a partial mask.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { BLOCKS = 3, THREADS = 96, N = BLOCKS * THREADS };
static int in[N];
static unsigned long side[N], vote[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = i / 32 == 4 ? 3 * i : (i * i + 5 * i) % 101;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(to : in) map(from : side, vote)
    {
        if (omp_is_initial_device())
            __builtin_trap();
        int i = ompx_block_id_x() * THREADS + ompx_thread_id_x(), v = in[i];
        uint64_t triples = ompx_ballot_sync(0xffffffff, v % 3 == 0);
        if (v % 3 == 0) {
            side[i] = triples;
            vote[i] = ompx_ballot_sync(triples, v > 40);
        } else {
            vote[i] = ompx_ballot_sync(triples ^ 0xffffffff, v & 4) << 1;
            side[i] = triples ^ 0xffffffff;
        }
    }
    for (int i = 0; i < N; i++) {
        unsigned long mask = 0, yes = 0;
        int triple = in[i] % 3 == 0;
        for (int lane = 0; lane < 32; lane++) {
            int v = in[i / 32 * 32 + lane];
            if ((v % 3 == 0) != triple)
                continue;
            mask |= 1UL << lane;
            if (triple ? v > 40 : v & 4)
                yes |= 1UL << lane;
        }
        expect("side", i, side[i], mask);
        expect("vote", i, vote[i], triple ? yes : yes << 1);
    }
    return expect_status();
}
