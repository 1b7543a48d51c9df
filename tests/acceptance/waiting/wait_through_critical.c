// Thread 0 waits for a flag that the last thread sets. Both use it only inside `critical`, so there is no
// race.
#include <omp.h>
#include <stdio.h>

int main(void)
{
    int ready = 0, message = 0, got = 0;
#pragma omp target parallel num_threads(2) map(tofrom : ready, message, got)
    {
        if (omp_get_thread_num() == omp_get_num_threads() - 1) {
            for (int seen = omp_get_num_threads() == 1; !seen;) {
#pragma omp critical
                seen = ready;
            }
#pragma omp critical
            message = 42;
        }
        if (omp_get_thread_num() == 0) {
#pragma omp critical
            ready = 1;
            for (int seen = 0; !seen;) {
#pragma omp critical
                seen = got = message;
            }
        }
    }
    if (got != 42)
        printf("got %d, want 42\n", got);
    return got != 42;
}
