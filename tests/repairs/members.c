// Members of a struct that are mapped one by one, end pointers, and device numbers. This is C and C++.
#include <omp.h>
#include <stdlib.h>

#include "cases.h"

struct inner {
    int x, y, z;
};

struct state {
    int a[4], between, b[4];
    struct inner inner;
};

static int is_present(const void *place)
{
    return omp_target_is_present(place, omp_get_default_device());
}

static void each_member_has_its_count(void)
{
    struct state s = {{1}, 7, {2}, {0, 0, 0}};
#pragma omp target enter data map(to : s.a, s.b)
#pragma omp target enter data map(to : s.b)
    expect_true(!is_present(&s.between));
#pragma omp target
    s.a[0] += 10, s.b[0] += 20;
#pragma omp target exit data map(from : s.a, s.b)
    expect_equal(100 * s.a[0] + s.b[0], 1102);
    expect_true(!is_present(s.a) && is_present(s.b));
    s.a[0] = 5;
#pragma omp target map(s.a, s.between)
    s.a[0] += s.between++;
    expect_equal(100 * s.a[0] + s.between, 1208);
    s.between = 9;
#pragma omp target update from(s)
    expect_equal(100 * s.b[0] + s.between, 2209);
#pragma omp target exit data map(delete : s.b)
    expect_true(!is_present(s.b));
}

static void members_in_any_order(void)
{
    struct state s = {{1, 2, 3, 4}, 0, {0}, {5, 6, 7}};
#pragma omp target map(s.inner.z, s.inner.x)
    s.inner.x += s.inner.z++;
    expect_equal(100 * s.inner.x + s.inner.z, 1208);
    struct state *p = &s;
#pragma omp target map(p->inner.y, p->a[2 : 2], p->inner.z)
    p->a[3] += p->inner.y + p->inner.z;
    expect_equal(s.a[3], 18);
}

static void end_pointers(void)
{
    struct range {
        int *begin, *end;
    } range;
    int *values = (int *)calloc(100, sizeof *values), *middle = values + 10, *end = values + 50;
    long lengths[2] = {0};
    range.begin = values, range.end = end;
#pragma omp target data map(values[ : 50])
#pragma omp target map(lengths, range, range.begin[ : 0], range.end[ : 0])
    lengths[0] = end - middle, lengths[1] = range.end - range.begin;
    expect_equal(100 * lengths[0] + lengths[1], 4050);
    free(values);
}

static void alias_of_the_host(void)
{
    volatile signed char alias = -1;
    int on_host[2] = {0}, x = 0;
#pragma omp target enter data map(to : x) device(alias)
    expect_true(!is_present(&x));
#pragma omp target teams num_teams(1) device(alias) nowait map(on_host[0])
    on_host[0] = omp_is_initial_device();
#pragma omp taskwait
#pragma omp target device(alias + 1) map(on_host[1])
    on_host[1] = omp_is_initial_device();
    expect_equal(10 * on_host[0] + on_host[1], 10);
}

static void two_separate_parts(void)
{
    int array[8] = {0};
#pragma omp target enter data map(to : array[0 : 2])
#pragma omp target enter data map(to : array[4 : 2])
#pragma omp target
    array[5] = array[0];
}

int main(int argc, char **argv)
{
    static const struct test_case succeeding[] = {CASE(each_member_has_its_count), CASE(members_in_any_order),
                                                  CASE(end_pointers), CASE(alias_of_the_host)},
                                  failing[] = {CASE(two_separate_parts)};
    return argc > 1 ? RUN_CASES(failing, argc, argv) : RUN_CASES(succeeding, argc, argv);
}
