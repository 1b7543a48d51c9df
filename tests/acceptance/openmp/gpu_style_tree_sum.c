// Written like a CUDA kernel: it counts on exactly 6 teams of exactly 256 threads, as a GPU gives.
#include <omp.h>

#include "expect.h"

enum { TEAMS = 6, THREADS = 256, N = TEAMS * THREADS };
static int in[N], sums[TEAMS], sizes[TEAMS];

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = i * 19 % 83;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(to : in) map(tofrom : sums, sizes)
    {
        int partial[THREADS];
#pragma omp parallel
        {
            if (omp_is_initial_device())
                __builtin_trap();
            int t = omp_get_thread_num(), team = omp_get_team_num();
            partial[t] = in[team * THREADS + t];
            for (int half = THREADS / 2; half > 0; half /= 2) {
#pragma omp barrier
                if (t < half)
                    partial[t] += partial[t + half];
            }
            if (t == 0)
                sums[team] = partial[0], sizes[team] = omp_get_num_threads();
        }
    }
    for (int team = 0; team < TEAMS; team++) {
        int sum = 0;
        for (int t = 0; t < THREADS; t++)
            sum += in[team * THREADS + t];
        expect("sizes", team, sizes[team], THREADS);
        expect("sums", team, sums[team], sum);
    }
    return expect_status();
}
