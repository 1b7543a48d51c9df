// A lock made of an atomic increment: whoever saw 0 holds it, and the others take their increment back and
// try again. The holder always lets go, so both threads get through.
#include <omp.h>
#include <stdio.h>

int main(void)
{
    int users = 0, total = 0, threads = 0;
#pragma omp target parallel num_threads(2) map(tofrom : users, total, threads)
    {
        for (;;) {
            int before;
#pragma omp atomic capture acq_rel
            before = users++;
            if (before == 0)
                break;
#pragma omp atomic
            users--;
        }
        total += 10;
        threads = omp_get_num_threads();
#pragma omp atomic release
        users--;
    }
    if (total != 10 * threads)
        printf("got %d, want %d\n", total, 10 * threads);
    return total != 10 * threads;
}
