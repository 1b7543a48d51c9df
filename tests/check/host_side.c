// Bugs of the host's own code, which show with --check. With an argument, it has those that its lines are
// marked with.
#include <omp.h>
#include <string.h>

#include "expect.h"

enum { N = 64 };

static void in_flight(int bug)
{
    int in[N] = {1}, out[N], sum = 0;
#pragma omp target nowait map(to : in) map(from : out)
    memcpy(out, in, sizeof out);
    sum += in[0];
    if (!bug) {
#pragma omp taskwait
    }
    in[1] = 2;     // bug: data-race
    sum += out[0]; // bug: data-race
#pragma omp taskwait
    expect_equal(sum, 2);
}

static void device_pointer(int bug)
{
    int own = 0, *memory = omp_target_alloc(sizeof own, 0);
    *(bug ? memory : &own) = 1; // bug: unmapped-pointer
    omp_target_free(memory, 0);
}

static void local_arrays(int bug)
{
    int in[N] = {0}, out[N] = {0}, sum = 0;
#pragma omp target map(to : in[0 : N + bug]) map(sum) // bug: out-of-bounds
    sum = in[0];
#pragma omp target map(from : out) // bug: uninitialized
    out[0] = 1;
    sum += out[bug];
#pragma omp target enter data map(to : in) // bug: stale-data
#pragma omp target
    in[0] = in[1] = 1;
#pragma omp target exit data map(from : in[0 : 1])
    sum += in[bug];
    expect_equal(sum, bug ? 0 : 2);
}

static void scratch(int bug)
{
    int data[N] = {1, 1}, sum = 0;
#pragma omp target data map(data)
    {
        data[0] = 10;
        sum += data[0];
#pragma omp target map(sum)
        sum += data[1] += data[0];
        if (!bug)
            data[1] = 100;
        sum += data[1]; // bug: stale-data
    }
    expect_equal(sum, bug ? 13 : 112);
}

int main(int argc, char **argv)
{
    (void)argv;
    in_flight(argc > 1);
    device_pointer(argc > 1);
    local_arrays(argc > 1);
    scratch(argc > 1);
    return expect_status();
}
