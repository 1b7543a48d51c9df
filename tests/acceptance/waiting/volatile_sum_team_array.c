// The last warp of a tree sum runs in step through a volatile array that the team shares, as CUDA code ported
// to OpenMP does. It counts on a GPU's warps of 32 and on getting its full thread_limit.
#include <omp.h>
#include <stdio.h>

int main(void)
{
    int out = 0;
#pragma omp target teams num_teams(1) thread_limit(64) map(from : out)
    {
        volatile int s[64];
#pragma omp parallel
        {
            int t = omp_get_thread_num();
            s[t] = t;
#pragma omp barrier
            if (t < 32)
                for (int step = 32; step > 0; step /= 2)
                    s[t] += s[t + step];
            if (t == 0)
                out = s[0];
        }
    }
    if (out != 2016)
        printf("got %d, want 2016\n", out);
    return out != 2016;
}
