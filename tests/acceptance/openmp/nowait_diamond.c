// Four nowait regions ordered only by depend clauses, in a diamond, and then a host task.
#include <omp.h>

#include "expect.h"

enum { N = 2000 };
static int a[N], b[N], c[N], d[N];

int main(void)
{
    int last = 0;
#pragma omp target enter data map(alloc : a, b, c, d)
#pragma omp target teams distribute parallel for nowait depend(out : a)
    for (int i = 0; i < N; i++)
        a[i] = i + 1;
#pragma omp target teams distribute parallel for nowait depend(in : a) depend(out : b)
    for (int i = 0; i < N; i++)
        b[i] = 3 * a[N - 1 - i];
#pragma omp target teams distribute parallel for nowait depend(in : a) depend(out : c)
    for (int i = 0; i < N; i++)
        c[i] = a[i] * a[i];
#pragma omp target teams distribute parallel for nowait depend(in : b, c) depend(out : d)
    for (int i = 0; i < N; i++) {
        if (omp_is_initial_device())
            __builtin_trap();
        d[i] = c[i] - b[i];
    }
#pragma omp target update from(d) nowait depend(inout : d)
#pragma omp task shared(last) depend(in : d)
    last = d[N - 1];
#pragma omp taskwait
#pragma omp target exit data map(delete : a, b, c, d)
    expect("last", 0, last, N * N - 3);
    for (int i = 0; i < N; i++)
        expect("d", i, d[i], (i + 1) * (i + 1) - 3 * (N - i));
    return expect_status();
}
