// A generic-mode kernel: each team's main thread does serial work between two parallel loops, and
// all share a team-local array. The indirect call keeps the optimizer from making it an SPMD kernel.
#include <omp.h>

#include "expect.h"

enum { ROWS = 9, COLS = 200 };
static int in[ROWS][COLS], out[ROWS][COLS], visits[ROWS];

static void running_sum(int *v)
{
    for (int c = 1; c < COLS; c++)
        v[c] += v[c - 1];
}

int main(void)
{
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++)
            in[r][c] = (r * 17 + c * c) % 53;
#pragma omp target teams distribute num_teams(4) map(to : in) map(from : out) map(tofrom : visits)
    for (int r = 0; r < ROWS; r++) {
        if (omp_is_initial_device())
            __builtin_trap();
        int local[COLS];
#pragma omp parallel for
        for (int c = 0; c < COLS; c++)
            local[c] = in[r][c] + r;
        void (*volatile serial_step)(int *) = running_sum;
        serial_step(local);
        int total = local[COLS - 1];
        visits[r]++;
#pragma omp parallel for
        for (int c = 0; c < COLS; c++)
            out[r][c] = total - local[c];
    }
    for (int r = 0; r < ROWS; r++) {
        expect("visits", r, visits[r], 1);
        for (int c = COLS - 1, rest = 0; c >= 0; rest += in[r][c--] + r)
            expect("out", r * COLS + c, out[r][c], rest);
    }
    return expect_status();
}
