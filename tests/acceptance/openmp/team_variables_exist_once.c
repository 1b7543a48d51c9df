// A team's variables are shared by its threads even in a combined construct: the last iteration's
// value comes back through lastprivate, and all threads count into one firstprivate copy.
#include <omp.h>

#include "expect.h"

int main(void)
{
    int last = -1, counter = 0, counted = 0, threads = -1;
#pragma omp target teams distribute parallel for lastprivate(last) map(tofrom : last)
    for (int i = 0; i < 1000; i++) {
        if (omp_is_initial_device())
            __builtin_trap();
        last = i;
    }
#pragma omp target teams num_teams(1) thread_limit(64) firstprivate(counter) map(from : counted, threads)
#pragma omp parallel
    {
#pragma omp atomic
        counter++;
#pragma omp barrier
        if (omp_get_thread_num() == 0)
            counted = counter, threads = omp_get_num_threads();
    }
    expect_equal(last, 999);
    expect_equal(counted, threads);
    return expect_status();
}
