// A barrier made by hand: each thread raises its flag, and copies all flags by atomic reads until the copy is
// full.
#include <omp.h>
#include <stdio.h>

enum { THREADS = 40 };

int main(void)
{
    int arrived[THREADS] = {0}, passed = 0, threads = 0;
#pragma omp target parallel num_threads(THREADS) map(tofrom : arrived, passed, threads)
    {
        int n = omp_get_num_threads(), copy[THREADS], missing;
#pragma omp atomic write
        arrived[omp_get_thread_num()] = 1;
        do {
            for (int k = 0; k < n; k++) {
#pragma omp atomic read
                copy[k] = arrived[k];
            }
            for (missing = 0; missing < n && copy[missing];)
                missing++;
        } while (missing < n);
#pragma omp atomic
        passed++;
#pragma omp masked
        threads = n;
    }
    if (passed != threads)
        printf("%d of %d passed\n", passed, threads);
    return passed != threads;
}
