// An array from malloc goes to the device; with BUG the section's length is in bytes, so the copy reads past
// its end.
#include <stdlib.h>

enum { N = 256 };

int main(void)
{
    int *v = calloc(N, sizeof *v), sum = 0, length = N;
#ifdef BUG
    length = N * sizeof *v;
#endif
#pragma omp target teams distribute reduction(+ : sum) map(to : v[0 : length]) // bug: out-of-bounds
    for (int i = 0; i < N; i++)
        sum += v[i];
    return sum != 0;
}
