// The lanes that a ballot names shuffle under that mask from both sides of a branch. Since sm_70 a shuffle
// waits for all the lanes of its mask, at whichever shuffle they are.
#include <ompx.h>
#include <stdio.h>

static int bad;
static void expect(const char *what, int i, long got, long want)
{
    if (got != want && bad++ < 8)
        printf("%s[%d] = %ld, want %ld\n", what, i, got, want);
}

int main(int argc, char **argv)
{
    (void)argv;
    int low[32] = {0}, high[32] = {0}, n = 23 + argc;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(32) map(tofrom : low, high)
    {
        int t = ompx_thread_id_x();
        uint64_t live = ompx_ballot_sync(0xffffffff, t < n);
        if (t < n) {
            if (t % 2)
                high[t] = ompx_shfl_down_sync_i(live, 100 + t, t + 1 < n, 32);
            else
                low[t] = ompx_shfl_down_sync_i(live, 200 + t, 1, 32);
        }
    }
    for (int t = 0; t < n - 1; t++)
        expect("got", t, t % 2 ? high[t] : low[t], (t % 2 ? 200 : 100) + t + 1);
    return bad != 0;
}
