// Regions nested in a directive see its copy of a global: the mapped one, or the private one. This is C and
// C++.
#include <omp.h>

#include "expect.h"

enum { THREADS = 4 };

struct pair {
    int first, second;
};

int mapped = 5, by_value = 7, elements[3] = {1, 2, 3}, *pointer;
static struct pair whole = {10, 20};

static void tasks_in_target(void)
{
    static int of_function = 100;
    int got = 0, data[2] = {0, 0};
    pointer = data;
#pragma omp target map(mapped, got, pointer[ : 2])
    {
#pragma omp task shared(got)
        {
            got = mapped++ + by_value++ + elements[2] + whole.second++ + of_function;
#pragma omp task
            pointer[1] = mapped;
        }
#pragma omp taskwait
#pragma omp task shared(got)
        got += 1000 * by_value;
#pragma omp taskwait
    }
    expect_equal(got, 7135);
    expect_equal(mapped + 10 * by_value + 100 * whole.second + 10000 * data[1], 62176);
#pragma omp target parallel num_threads(THREADS) nowait defaultmap(tofrom : scalar)
#pragma omp single
#pragma omp taskloop
    for (int i = 0; i < mapped / 2; i++) {
        elements[i] += mapped;
        if (i == 0)
            by_value = 9;
    }
#pragma omp taskwait
    expect_equal(elements[2] + 100 * by_value, 909);
}

#pragma omp declare target
int scratch = -1, pairs[2] = {-1, -1};

static void in_declared_function(int (*out)[5])
{
#pragma omp parallel num_threads(THREADS) private(scratch, pairs)
    {
        int *own = out[omp_get_thread_num()];
        pairs[1] = scratch = 10 * omp_get_thread_num();
#pragma omp task firstprivate(scratch)
        own[0] = ++scratch;
#pragma omp task
        own[1] = ++scratch + ++pairs[1];
#pragma omp taskwait
#pragma omp task shared(scratch)
        scratch += 2;
#pragma omp taskwait
#pragma omp parallel num_threads(1) if (scratch > 0)
        own[2] = scratch + pairs[1];
#pragma omp simd reduction(+ : scratch)
        for (int i = 0; i < 3; i++)
            scratch += i;
        own[3] = scratch;
#pragma omp simd lastprivate(scratch)
        for (int i = 0; i < pairs[1] + 2; i++)
            scratch = i;
        own[4] = scratch;
    }
}
#pragma omp end declare target

static void expect_private(const char *where, int (*out)[5])
{
    for (int t = 0; t < THREADS; t++) {
        const int want[] = {10 * t + 1, 20 * t + 2, 20 * t + 2, 10 * t + 5, 10 * t + 1};
        for (int i = 0; i < 5; i++)
            expect(where, 10 * t + i, out[t][i], want[i]);
    }
}

static void private_copies(void)
{
    int out[THREADS][5] = {{0}}, left = 0;
#pragma omp target map(out, left)
    in_declared_function(out), left = scratch + pairs[1];
    expect_private("device", out);
    expect_equal(left, -2);
    in_declared_function(out);
    expect_private("host", out);

#pragma omp target parallel for num_threads(THREADS) firstprivate(mapped) private(scratch) map(out)
    for (int t = 0; t < THREADS; t++) {
        scratch = t, mapped = 2 * t;
#pragma omp task
        out[t][0] = scratch + mapped;
#pragma omp parallel
        out[t][1] = scratch + mapped;
#pragma omp simd linear(scratch) reduction(+ : mapped)
        for (int i = 0; i < 2; i++)
            scratch++, mapped += 10;
        out[t][1] += scratch + mapped - 3 * t - 22;
    }
    for (int t = 0; t < THREADS; t++)
        expect("combined", t, out[t][0] + out[t][1], 6 * t);
}

int main(void)
{
    tasks_in_target();
    private_copies();
    return expect_status();
}
