// Structs through `...`, and nestable locks, which belong to tasks. This is C and C++.
#include <omp.h>
#include <stdalign.h>
#include <stdarg.h>

#include "expect.h"

struct padded {
    char tag;
    double weight;
    short tail;
};

struct __attribute__((packed)) tight {
    char tag;
    int value;
};

struct wide {
    alignas(32) char tag;
};

union either {
    char bytes[5];
    int value;
};

static struct padded make(char tag)
{
    const struct padded made = {tag, 0.5, 100};
    return made;
}

// NOLINTNEXTLINE(cert-dcl50-cpp)
static double add_up(int first, ...)
{
    va_list list;
    va_start(list, first);
    const struct padded one = va_arg(list, struct padded);
    double sum = first + one.tag + one.weight + one.tail + va_arg(list, int);
    sum += va_arg(list, struct tight).value;
    sum += va_arg(list, struct wide).tag;
    sum += va_arg(list, union either).bytes[4];
    sum += va_arg(list, double);
    va_end(list);
    return sum;
}

static void structs_through_dots(void)
{
    double got[4];
#pragma omp target parallel for map(from : got)
    for (int i = 0; i < 4; i++) {
        const struct tight tight = {1, 1000};
        const struct wide wide = {20};
        const union either either = {{0, 0, 0, 0, 30}};
        got[i] = add_up(i, make((char)i), 10000, tight, wide, either, 0.25);
    }
    for (int i = 0; i < 4; i++)
        expect("sum", i, got[i], 2 * i + 11150.75);
}

static void locks_of_tasks(void)
{
    int got[5] = {-1, -1, -1, -1, -1};
#pragma omp target map(got)
    {
        omp_nest_lock_t outer, inner;
        omp_init_nest_lock(&outer);
        omp_init_nest_lock(&inner);
        omp_set_nest_lock(&outer);
#pragma omp parallel num_threads(1)
        got[0] = omp_test_nest_lock(&outer);
#pragma omp task shared(outer, inner, got)
        {
            omp_set_nest_lock(&inner);
#pragma omp task shared(inner, got)
            got[1] = omp_test_nest_lock(&inner);
#pragma omp taskwait
            got[2] = omp_test_nest_lock(&inner);
            got[3] = omp_test_nest_lock(&outer);
            omp_unset_nest_lock(&inner);
            omp_unset_nest_lock(&inner);
        }
#pragma omp taskwait
        got[4] = omp_test_nest_lock(&outer) + omp_test_nest_lock(&inner);
    }
    const int want[] = {0, 0, 2, 0, 3};
    for (int i = 0; i < 5; i++)
        expect("lock", i, got[i], want[i]);
}

int main(void)
{
    structs_through_dots();
    locks_of_tasks();
    return expect_status();
}
