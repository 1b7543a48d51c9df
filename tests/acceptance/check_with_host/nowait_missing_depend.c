// Two deferred regions: the first fills an array and the second reads it. Only their `depend` clauses order
// them.
#include <stdio.h>

enum { N = 1000 };
static double flux[N], change[N];

#ifdef BUG
#define AFTER_FLUX
#else
#define AFTER_FLUX depend(in : flux)
#endif

int main(void)
{
#pragma omp target data map(to : flux) map(from : change)
    {
#pragma omp target teams distribute parallel for nowait depend(out : flux)
        for (int i = 0; i < N; i++)
            flux[i] = i;
#pragma omp target teams distribute parallel for nowait AFTER_FLUX
        for (int i = 0; i < N; i++)
            change[i] = 2 * flux[i]; // bug: data-race
#pragma omp taskwait
    }
    return change[N - 1] != 2 * (N - 1);
}
