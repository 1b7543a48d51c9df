// The host sums an array that a kernel has changed. Without `target update from` it sums its own old copy.
#include <stdio.h>

enum { N = 4096 };
static double energy[N];

int main(void)
{
    double sum = 0;
#pragma omp target data map(tofrom : energy)
    {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < N; i++)
            energy[i] += 1;
#ifndef BUG
#pragma omp target update from(energy)
#endif
        for (int i = 0; i < N; i++)
            sum += energy[i]; // bug: stale-data
    }
    printf("%g\n", sum);
    return sum != N;
}
