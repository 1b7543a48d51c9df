// Eight threads share two permits. A thread loads the count, tests it and takes one by compare-exchange, or
// tries again. Every holder gives its permit back, so all threads get through.
#include <stdio.h>

int main(void)
{
    int permits = 2, served = 0, threads = 0;
#pragma omp target parallel num_threads(8) map(tofrom : permits, served, threads)
    {
        __atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED);
        for (;;) {
            int seen = __atomic_load_n(&permits, __ATOMIC_RELAXED);
            if (seen > 0 &&
                __atomic_compare_exchange_n(&permits, &seen, seen - 1, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
                break;
        }
        __atomic_fetch_add(&served, 1, __ATOMIC_RELAXED);
        __atomic_fetch_add(&permits, 1, __ATOMIC_RELEASE);
    }
    if (served != threads || permits != 2)
        return printf("served %d of %d, %d permits\n", served, threads, permits), 1;
}
