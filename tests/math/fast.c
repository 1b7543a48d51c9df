// -ffast-math lets the optimizer rearrange the program's arithmetic, but not the library's, whose range
// reductions would not survive it.
#include <math.h>
#include <stdbool.h>

#include "expect.h"

enum { N = 2000, FUNCTIONS = 8 };

static void compute(float x, double *results)
{
    results[0] = expf(x);
    results[1] = logf(fabsf(x));
    results[2] = sinf(x);
    results[3] = cosf(1024 * x);
    results[4] = powf(fabsf(x), 2.5f);
    results[5] = exp(8.0 * x);
    results[6] = log(fabs((double)x));
    results[7] = sin((double)x);
}

int main(void)
{
    static float arguments[N];
    static double got[N][FUNCTIONS];
    for (int i = 0; i < N; i++)
        arguments[i] = (float)(2 * i - N + 1) / 32;
#pragma omp target teams distribute parallel for map(to : arguments) map(from : got)
    for (int i = 0; i < N; i++)
        compute(arguments[i], got[i]);
    for (int i = 0; i < N; i++) {
        double want[FUNCTIONS];
        compute(arguments[i], want);
        for (int k = 0; k < FUNCTIONS; k++)
            expect("result", 10 * i + k, fabs(got[i][k] - want[k]) <= (k < 5 ? 1e-6 : 1e-15) * fabs(want[k]),
                   true);
    }
    return expect_status();
}
