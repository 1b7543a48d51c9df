// Thread 0 polls a flag, and between polls does one more step of other work. The last thread sets the flag at
// once, so thread 0 sees it long before it runs out of steps.
#include <omp.h>
#include <stdio.h>

enum { STEPS = 1 << 28 };

int main(void)
{
    int flag = 0, steps = 0, tally[256] = {0};
#pragma omp target parallel num_threads(40) map(tofrom : flag, steps, tally)
    {
        if (omp_get_thread_num() == omp_get_num_threads() - 1)
            __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
        if (omp_get_thread_num() == 0) {
            int k = 0;
            while (k < STEPS && !__atomic_load_n(&flag, __ATOMIC_ACQUIRE))
                tally[k++ & 255]++;
            steps = k;
        }
    }
    if (steps == STEPS)
        printf("the flag was never seen\n");
    return steps == STEPS;
}
