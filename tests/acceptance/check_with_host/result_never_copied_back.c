// A kernel doubles an array; with BUG the array is mapped `to` only, so the result is thrown away and the
// host reads old values.
#include <stdio.h>

enum { N = 256 };
static int v[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        v[i] = i;
#ifdef BUG
#pragma omp target teams distribute parallel for map(to : v) // bug: stale-data
#else
#pragma omp target teams distribute parallel for map(tofrom : v)
#endif
    for (int i = 0; i < N; i++)
        v[i] *= 2;
    return v[N - 1] != 2 * (N - 1);
}
