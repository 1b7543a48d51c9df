// Bugs in the order and the extent of transfers that show without --check. With an argument, it has those
// that its lines are marked with.
#include <omp.h>
#include <stdlib.h>

#include "expect.h"

enum { N = 256, HALF = N / 2 };

static int a[N], b[N];

static double step = 0.5;
#pragma omp declare target(step)

static void wait_unless(int bug)
{
    if (!bug) {
#pragma omp taskwait
    }
}

static void missing_waits(int bug)
{
#pragma omp target data map(a, b)
    {
#pragma omp target teams distribute parallel for nowait
        for (int i = 0; i < N; i++)
            a[i] = i;
        wait_unless(bug);
#pragma omp target update from(a) // bug: data-race
#pragma omp taskwait
    }
    // Each region maps for itself.
#pragma omp target teams distribute parallel for nowait map(from : a)
    for (int i = 0; i < N; i++)
        a[i] = 2 * i;
    wait_unless(bug);
#pragma omp target teams distribute parallel for map(to : a) map(from : b)
    for (int i = 0; i < N; i++)
        b[i] = a[i]; // bug: data-race
#pragma omp taskwait
}

static void add_later(int first, int count)
{
#pragma omp target teams distribute parallel for nowait map(a)
    for (int i = first; i < first + count; i++)
        a[i]++;
}

static void other_waits(void)
{
    int before = a[1];
    add_later(0, HALF + 1);
    add_later(HALF + 1, HALF - 1);
#pragma omp taskwait
#pragma omp taskgroup
#pragma omp task
    add_later(0, N);
    for (int threads = 1; threads <= 2; threads++) {
#pragma omp parallel num_threads(threads)
        {
#pragma omp single
            add_later(0, N);
#pragma omp masked
            add_later(0, N);
        }
    }
#pragma omp target nowait map(a) depend(out : a)
    a[1]++;
#pragma omp task depend(inout : a)
    {
#pragma omp target map(a)
        a[1]++;
    }
#pragma omp target nowait map(a) depend(inout : a)
    a[1]++;
#pragma omp target map(a) depend(in : a)
    a[1]++;
    expect_equal(a[1], before + 10);
}

static void early_release(int bug)
{
    int seen = 0;
#pragma omp target enter data map(to : b)
#pragma omp target nowait map(from : seen)
    seen = b[1];
    wait_unless(bug);
#pragma omp target exit data map(delete : b) // bug: use-after-free
#pragma omp taskwait
    expect_equal(seen, 2);
}

static void extents(int bug)
{
    int *in = malloc(N * sizeof *in), *out = malloc(N * sizeof *out), *rest = in + 1;
    for (int i = 0; i < N; i++)
        in[i] = out[i] = 1;
#pragma omp target map(to : rest[0 : N - 1 + bug]) map(out[0 : N]) // bug: out-of-bounds
    out[0] = rest[0];
#pragma omp target map(from : out[0 : 1 + bug]) // bug: uninitialized
    out[0] = 2;
    // Nothing of the host's is lost where it had written nothing.
    int *roomy = malloc(N * sizeof *roomy);
    for (int count = 2; count > 0; count--)
#pragma omp target map(from : roomy[0 : N])
        for (int i = 0; i < count; i++)
            roomy[i] = 3;
    expect_equal(roomy[0] + out[0], 5);
    free(roomy);
    free(out);
    free(in);
}

static void copies_that_are_reused(int bug)
{
    int *staging = malloc(N * sizeof *staging), *other = omp_target_alloc(sizeof(int), 0), sum = 0;
    staging[0] = 1;
#pragma omp target enter data map(to : staging[0 : N])
    int *on_device = omp_get_mapped_ptr(staging, 0);
    staging[0] = 2;
    omp_target_memcpy(other, staging, sizeof(int), 0, 0, 0, omp_get_initial_device());
#pragma omp target map(sum) is_device_ptr(other)
    sum = staging[0] + *other;
    step = bug ? 2 : step;
#pragma omp target map(sum) is_device_ptr(on_device) // bug: stale-data
    sum += (int)(*on_device / step);
#pragma omp target exit data map(delete : staging[0 : N])
    expect_equal(sum, 5);
    omp_target_free(other, 0);
    free(staging);
}

int main(int argc, char **argv)
{
    (void)argv;
    missing_waits(argc > 1);
    other_waits();
    extents(argc > 1);
    early_release(argc > 1);
    copies_that_are_reused(argc > 1);
    return expect_status();
}
