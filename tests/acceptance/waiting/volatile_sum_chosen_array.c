// The last warp of a tree sum runs in step through a volatile pointer, which an argument points at one of two
// shared arrays. A warp's lanes run in step on the GPUs that such code was written for.
#include <omp.h>
#include <ompx.h>
#include <stdio.h>

enum { BLOCKS = 3, THREADS = 64 };
static int in[BLOCKS * THREADS], out[BLOCKS];
static int bad;
static void expect(const char *what, int i, long got, long want)
{
    if (got != want && bad++ < 8)
        printf("%s[%d] = %ld, want %ld\n", what, i, got, want);
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < BLOCKS * THREADS; i++)
        in[i] = i * i % 37;
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(to : in) map(from : out)
    {
        static int front[THREADS], back[THREADS];
#pragma omp allocate(front, back) allocator(omp_pteam_mem_alloc)
        int t = ompx_thread_id_x(), b = ompx_block_id_x();
        volatile int *s = (argc + b) % 2 ? front : back;
        s[t] = in[b * THREADS + t];
        ompx_sync_block_acq_rel();
        if (t < 32)
            for (int step = 32; step > 0; step /= 2)
                s[t] += s[t + step];
        if (t == 0)
            out[b] = s[0];
    }
    for (int b = 0; b < BLOCKS; b++) {
        int want = 0;
        for (int t = 0; t < THREADS; t++)
            want += in[b * THREADS + t];
        expect("out", b, out[b], want);
    }
    return bad != 0;
}
