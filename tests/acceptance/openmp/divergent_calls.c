// Calls that differ from lane to lane: recursion, function pointers, and a noinline callee
// that stores and is called under a divergent if.
#include <omp.h>

#include "expect.h"

enum { N = 333 };
static int out[N], marks[N];

static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
static int negate(int n)
{
    return -n;
}
static int cube(int n)
{
    return n * n * n;
}

__attribute__((noinline)) static void mark(int *slot, int value)
{
    *slot = value;
}

static int work(int i, int *slot)
{
    int (*volatile table[3])(int) = {fibonacci, negate, cube};
    if (i % 5 == 2)
        mark(slot, i);
    return table[i % 3](i % 13);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        marks[i] = -7;
#pragma omp target teams distribute parallel for map(from : out) map(tofrom : marks)
    for (int i = 0; i < N; i++) {
        if (omp_is_initial_device())
            __builtin_trap();
        out[i] = work(i, &marks[i]);
    }
    for (int i = 0; i < N; i++) {
        int slot = -7;
        expect("out", i, out[i], work(i, &slot));
        expect("marks", i, marks[i], slot);
    }
    return expect_status();
}
