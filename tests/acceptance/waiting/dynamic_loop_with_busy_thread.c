// Thread 0 collects results while the others work through a dynamic loop. Chunks go to whichever thread asks,
// so the others finish the loop without it.
#include <omp.h>
#include <stdio.h>

enum { N = 40 };

int main(void)
{
    int result[N] = {0}, sum = 0;
#pragma omp target parallel num_threads(4) map(tofrom : result, sum)
    {
        int collects = omp_get_thread_num() == 0 && omp_get_num_threads() > 1;
        for (int i = 0; collects && i < N; i++) {
            int value;
            do {
#pragma omp atomic read
                value = result[i];
            } while (!value);
            sum += value;
        }
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < N; i++) {
#pragma omp atomic write
            result[i] = i + 1;
        }
    }
    if (sum != N * (N + 1) / 2)
        printf("got %d, want %d\n", sum, N * (N + 1) / 2);
    return sum != N * (N + 1) / 2;
}
