// A generic-mode kernel: each team's main thread loops until its shortest paths settle,
// swapping two team-local arrays and opening a parallel region from a callee on every pass.
#include <omp.h>

#include "expect.h"

enum { GRAPHS = 5, NODES = 70, FAR = 1 << 20 };
static int dist[GRAPHS][NODES], passes[GRAPHS];

static int relaxed(const int *old, int g, int v)
{
    int step = old[(v + NODES - 1) % NODES] + 3, jump = old[(v * (g + 2) + 1) % NODES] + 4;
    int best = step < jump ? step : jump;
    return best < old[v] ? best : old[v];
}

__attribute__((noinline)) static void sweep(const int *old, int *next, int g)
{
#pragma omp parallel for
    for (int v = 0; v < NODES; v++)
        next[v] = relaxed(old, g, v);
}

int main(void)
{
#pragma omp target teams distribute num_teams(3) thread_limit(48) map(from : dist) map(tofrom : passes)
    for (int g = 0; g < GRAPHS; g++) {
        if (omp_is_initial_device())
            __builtin_trap();
        int ping[NODES], pong[NODES], *old = ping, *next = pong;
        for (int v = 0; v < NODES; v++)
            old[v] = v == g ? 0 : FAR;
        for (int changed = 1; changed; passes[g]++) {
            sweep(old, next, g);
            changed = 0;
            for (int v = 0; v < NODES; v++)
                changed |= old[v] != next[v];
            int *swap = old;
            old = next, next = swap;
        }
#pragma omp parallel for
        for (int v = 0; v < NODES; v++)
            dist[g][v] = old[v];
    }
    for (int g = 0; g < GRAPHS; g++) {
        int old[NODES], next[NODES], count = 0;
        for (int v = 0; v < NODES; v++)
            old[v] = v == g ? 0 : FAR;
        for (int changed = 1; changed; count++) {
            changed = 0;
            for (int v = 0; v < NODES; v++)
                next[v] = relaxed(old, g, v);
            for (int v = 0; v < NODES; v++)
                changed |= old[v] != next[v], old[v] = next[v];
        }
        expect("passes", g, passes[g], count);
        for (int v = 0; v < NODES; v++)
            expect("dist", g * NODES + v, dist[g][v], old[v]);
    }
    return expect_status();
}
