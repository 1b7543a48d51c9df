// A declare-target variable has one device copy, tied to the host's, whatever its linkage. This is C and C++.
#include <omp.h>

#include "expect.h"

#pragma omp declare target
static int counter, table[4] = {1, 1, 1, 1};
static const int squares[] = {0, 1, 4, 9};
static double never_used;
__attribute__((visibility("hidden"))) int hidden = 1;

static int *local_state(void)
{
    static int state[2] = {5, 6};
    return state;
}
#pragma omp end declare target

static int declared_later = 3;
#pragma omp declare target(declared_later)

static int linked = 8;
#pragma omp declare target link(linked)

int bump_other_counter(void);

static void updates(void)
{
    int got = 0;
    counter = 10, hidden = 100, table[2] = 1000, table[3] = 77, never_used = 2;
    declared_later = 4;
#ifndef __clang_analyzer__ // clang-tidy runs without the plugin
#pragma omp target update to(counter, hidden) to(table[1 : 2], declared_later, never_used)
#endif
#pragma omp target map(from : got) map(to : linked)
    got = counter++ + hidden++ + table[2] + table[3] + declared_later + linked;
    expect_equal(got, 1123);
    expect_equal(bump_other_counter(), 501);
    expect_equal(counter, 10);
    never_used = 0;
#pragma omp parallel num_threads(1) default(none) shared(counter, hidden, never_used)
    {
#ifndef __clang_analyzer__ // clang-tidy runs without the plugin
#pragma omp target update from(counter, hidden, never_used) nowait
#endif
#pragma omp taskwait
    }
    expect_equal(counter + hidden + never_used, 114);
}

static void pointers(void)
{
    const int *square = squares, *on_device = NULL;
    int *state = local_state(), got = 0;
    state[1] = 60;
#pragma omp target map(always, to : state[1 : 1]) map(from : got, on_device)
    got = local_state()[0] + local_state()[1] + (square == squares), on_device = squares;
    expect_equal(got, 66);
    expect_true(on_device == omp_get_mapped_ptr(squares, omp_get_default_device()));
}

int main(void)
{
    updates();
    pointers();
    return expect_status();
}
