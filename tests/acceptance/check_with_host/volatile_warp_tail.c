// The last warp of a team's sum works through a volatile pointer. Without the warp barriers it counts on 32
// lanes running in step: nothing orders its reads after its neighbours' writes, and the sum comes out wrong.
#include <omp.h>
#include <stdio.h>
#ifdef __NVPTX__
#include <gpuintrin.h>
#endif

#if defined(__NVPTX__) && !defined(BUG)
#define SYNC_WARP() __gpu_sync_lane(0xffffffff)
#else
#define SYNC_WARP()
#endif

enum { THREADS = 64 };

int main(void)
{
    int total = 0;
#pragma omp target teams num_teams(1) thread_limit(THREADS) map(from : total)
    {
        int partial[THREADS];
#pragma omp parallel
        {
            int t = omp_get_thread_num();
            volatile int *p = partial;
            p[t] = t + 1;
#pragma omp barrier
            if (t < 32)
                for (int half = 32; half > 0; half /= 2) {
                    int sum = p[t] + p[t + half]; // bug: data-race
                    SYNC_WARP();
                    p[t] = sum; // bug: data-race
                    SYNC_WARP();
                }
            if (t == 0)
                total = p[0];
        }
    }
    printf("%d\n", total);
    return total != THREADS * (THREADS + 1) / 2;
}
