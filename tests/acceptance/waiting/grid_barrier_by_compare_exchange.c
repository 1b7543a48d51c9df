// Four blocks meet at a counter. Thread 0 of each adds to it by compare-exchange and waits in the same loop
// for the rest. A GPU holds four such blocks at once.
#include <ompx.h>
#include <stdio.h>

int main(void)
{
    int count = 0, passed = 0;
#pragma omp target teams ompx_bare num_teams(4) thread_limit(32) map(tofrom : count, passed)
    if (ompx_thread_id_x() == 0) {
        for (int counted = 0;;) {
            int seen = __atomic_load_n(&count, __ATOMIC_ACQUIRE);
            if (seen == 4)
                break;
            if (!counted)
                counted = __atomic_compare_exchange_n(&count, &seen, seen + 1, 0, __ATOMIC_ACQ_REL,
                                                      __ATOMIC_RELAXED);
        }
        __atomic_fetch_add(&passed, 1, __ATOMIC_RELAXED);
    }
    return passed != 4;
}
