// A team of 48 threads gets one iteration each by schedule(static, 1) and meet at a counter.
#include <stdio.h>

enum { THREADS = 48 };

int main(void)
{
    int arrived = 0, sum = 0;
#pragma omp target parallel for num_threads(THREADS) thread_limit(THREADS) schedule(static, 1) \
    reduction(+ : sum) map(tofrom : arrived)
    for (int i = 0; i < THREADS; i++) {
        __atomic_fetch_add(&arrived, 1, __ATOMIC_ACQ_REL);
        while (__atomic_load_n(&arrived, __ATOMIC_ACQUIRE) < THREADS) {
        }
        sum += i;
    }
    if (sum != THREADS * (THREADS - 1) / 2)
        return printf("got %d\n", sum), 1;
}
