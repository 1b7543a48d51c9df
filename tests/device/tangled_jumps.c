// Cycles with several entries, one inside another, where both edges of one branch lead to such entries.
#include <ompx.h>

#include "expect.h"

enum { THREADS = 64 };

static unsigned wander(unsigned thread, const unsigned *choices)
{
    unsigned value = 1000 + thread;
    int fuel = 3;
    if (choices[0] != 84)
        goto third;
first:
    if (thread + choices[1] < 47 && fuel-- > 0)
        goto first;
second:
    if (choices[2] % 4 == 0 && fuel-- > 0)
        goto first;
third:
    value /= 2 + thread % 4;
    if (thread % 3 == 0 && fuel-- > 0)
        goto second;
    value = value < choices[3] ? value : choices[3];
    if ((value & 5) == 0 && fuel-- > 0)
        goto first;
    return value * 16 + (unsigned)fuel;
}

int main(void)
{
    for (unsigned round = 0; round < 4; round++) {
        unsigned choices[] = {83 + round % 2, 20, round / 2, 200}, got[THREADS];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(to : choices) map(from : got)
        got[ompx_thread_id_x()] = wander(ompx_thread_id_x(), choices);
        for (unsigned thread = 0; thread < THREADS; thread++)
            expect("got", thread, got[thread], wander(thread, choices));
    }
    return expect_status();
}
