// shfl_down of int, float, long and double at widths 8, 16 and 32 in 256-thread blocks.
// A lane whose source lies past the end of its segment keeps its own value.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { N = 2 * 256 };
static int oi[N];
static float of[N];
static long ol[N];
static double od[N];

static void shuffle(int delta, int width)
{
#pragma omp target teams ompx_bare num_teams(2) thread_limit(256) map(from : oi, of, ol, od)
    {
        if (omp_is_initial_device())
            __builtin_trap();
        int i = ompx_block_id_x() * 256 + ompx_thread_id_x();
        oi[i] = ompx_shfl_down_sync_i(0xffffffff, 7 - 3 * i, delta, width);
        of[i] = ompx_shfl_down_sync_f(0xffffffff, i + 0.25f, delta, width);
        ol[i] = ompx_shfl_down_sync_l(0xffffffff, i * 0x180000001L, delta, width);
        od[i] = ompx_shfl_down_sync_d(0xffffffff, i * 0x1.0000000001p0, delta, width);
    }
    for (int i = 0; i < N; i++) {
        int from = i % width + delta < width ? i + delta : i;
        expect("int", i, oi[i], 7 - 3 * from);
        expect("float", i, of[i], from + 0.25f);
        expect("long", i, ol[i], from * 0x180000001L);
        expect("double", i, od[i], from * 0x1.0000000001p0);
    }
}

int main(void)
{
    int deltas[] = {0, 1, 5, 8, 19};
    for (int width = 8; width <= 32; width *= 2)
        for (int k = 0; k < 5; k++)
            shuffle(deltas[k], width);
    return expect_status();
}
