// A pipeline in the style of OpenMP 2.5: each thread flushes and reads a plain flag until the next thread has
// set it.
#include <omp.h>
#include <stdio.h>

enum { THREADS = 3 };

int main(void)
{
    int done[THREADS] = {0}, value[THREADS] = {0}, threads = 0;
#pragma omp target parallel num_threads(THREADS) map(tofrom : done, value, threads)
    {
        int t = omp_get_thread_num(), is_last = t == omp_get_num_threads() - 1;
        while (!is_last && !done[t + 1]) {
#pragma omp flush
        }
#pragma omp flush
        value[t] = is_last ? 1 : value[t + 1] + 1;
        if (is_last)
            threads = t + 1;
#pragma omp flush
        done[t] = 1;
#pragma omp flush
    }
    if (value[0] != threads)
        printf("got %d, want %d\n", value[0], threads);
    return value[0] != threads;
}
