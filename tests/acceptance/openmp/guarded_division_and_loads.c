// Lanes that are switched off must not fault: a division by zero, a load just past the end of
// an allocation and a load through a null pointer all sit behind tests that skip them.
#include <omp.h>

#include "expect.h"

enum { LEN = 1024, N = LEN + 77 };
static int divisor[N], out[N][3];

__attribute__((noinline)) void run(int *items, int len, int *absent)
{
#pragma omp target teams distribute parallel for is_device_ptr(items)
    for (int i = 0; i < len; i++)
        items[i] = 2 * i + 1;
#pragma omp target teams distribute parallel for is_device_ptr(items, absent) map(to : divisor) \
    map(from : out)
    for (int i = 0; i < N; i++) {
        if (omp_is_initial_device())
            __builtin_trap();
        int b = divisor[i];
        out[i][0] = b == 0 ? 0 : (1000 + i) / b;
        out[i][1] = i + 3 < len ? items[i + 3] : -1;
        out[i][2] = b > 100 ? *absent : b;
    }
}

int main(void)
{
    for (int i = 0; i < N; i++)
        divisor[i] = i % 7 - 3;
    int *items = omp_target_alloc(LEN * sizeof(int), omp_get_default_device());
    int *volatile absent = NULL;
    run(items, LEN, absent);
    omp_target_free(items, omp_get_default_device());
    for (int i = 0; i < N; i++) {
        expect("quotient", i, out[i][0], divisor[i] == 0 ? 0 : (1000 + i) / divisor[i]);
        expect("item", i, out[i][1], i + 3 < LEN ? 2 * (i + 3) + 1 : -1);
        expect("absent", i, out[i][2], divisor[i]);
    }
    return expect_status();
}
