// Atomic update, capture and compare across teams, and a critical section within each team.
#include <omp.h>

#include "expect.h"

enum { N = 1500, TEAMS = 3, PER_TEAM = 100 };
static int owners[N], queue[TEAMS][PER_TEAM], length[TEAMS];

int main(void)
{
    int next = 0, high = 0;
    double halves = 0;
#pragma omp target teams distribute parallel for num_teams(4) map(tofrom : next, high, halves, owners)
    for (int i = 0; i < N; i++) {
        if (omp_is_initial_device())
            __builtin_trap();
        int ticket, v = i * 7 % 1013;
#pragma omp atomic capture
        ticket = next++;
        owners[ticket]++;
#pragma omp atomic
        halves += 0.5 * i;
#pragma omp atomic compare
        if (high < v) {
            high = v;
        }
    }
#pragma omp target teams distribute thread_limit(64) map(tofrom : queue, length)
    for (int team = 0; team < TEAMS; team++) {
#pragma omp parallel for
        for (int i = 0; i < PER_TEAM; i++) {
#pragma omp critical
            queue[team][length[team]++] = i + 1;
        }
    }
    expect("next", 0, next, N);
    expect("high", 0, high, 1012);
    expect("halves", 0, halves, 0.25 * N * (N - 1));
    for (int i = 0; i < N; i++)
        expect("owners", i, owners[i], 1);
    for (int team = 0; team < TEAMS; team++) {
        int copies[PER_TEAM + 1] = {0};
        for (int k = 0; k < PER_TEAM; k++)
            copies[queue[team][k]]++;
        for (int i = 1; i <= PER_TEAM; i++)
            expect("copies", team * PER_TEAM + i, copies[i], 1);
    }
    return expect_status();
}
