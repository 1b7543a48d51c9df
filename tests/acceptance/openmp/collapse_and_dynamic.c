// collapse(3) over odd, strided and falling ranges, then a dynamic schedule with uneven work.
// Each iteration must run exactly once.
#include <omp.h>

#include "expect.h"

enum { A = 7, B = 13, C = 10, N = 777 };
static int hits[A][B][C], steps[N];

static int collatz_steps(long n)
{
    int count = 0;
    for (; n != 1; count++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return count;
}

int main(void)
{
#pragma omp target teams distribute parallel for collapse(3) map(tofrom : hits)
    for (int a = 0; a < A; a++)
        for (int b = B - 1; b >= 0; b--)
            for (int c = 1; c < C; c += 3) {
                if (omp_is_initial_device())
                    __builtin_trap();
                hits[a][b][c] += 1 + a + 10 * b + 1000 * c;
            }
#pragma omp target teams distribute parallel for num_teams(3) schedule(dynamic, 5) map(tofrom : steps)
    for (int i = 0; i < N; i++)
        steps[i] += 1 + collatz_steps(i + 1);
    for (int k = 0; k < A * B * C; k++) {
        int a = k / (B * C), b = k / C % B, c = k % C;
        expect("hits", k, hits[a][b][c], c % 3 == 1 ? 1 + a + 10 * b + 1000 * c : 0);
    }
    for (int i = 0; i < N; i++)
        expect("steps", i, steps[i], 1 + collatz_steps(i + 1));
    return expect_status();
}
