/* Each case is a mistake that has to end the program with a message. It is built without -g. */
#include <omp.h>

#include "cases.h"

static int array[8];

static void growing_a_mapping(void)
{
#pragma omp target enter data map(to : array[0 : 4])
#pragma omp target enter data map(to : array[2 : 6])
}

static void absent_in_map(void)
{
#pragma omp target enter data map(present, to : array)
}

static void absent_in_update(void)
{
#pragma omp target enter data map(to : array[0 : 4])
#pragma omp target update from(present : array)
}

static void null_pointer(void)
{
    int *pointer = NULL;
#pragma omp target enter data map(to : pointer[0 : 4])
}

static void negative_length(void)
{
    int length = array[0] - 2;
#pragma omp target enter data map(to : array[0 : length])
}

static void too_much_memory(void)
{
    static char bytes[1], *pointer = bytes;
#pragma omp target enter data map(alloc : pointer[0 : 1L << 46])
}

static void no_such_device(void)
{
#pragma omp target enter data map(to : array) device(7)
}

static void no_such_default_device(void)
{
#pragma omp target enter data map(to : array)
}

static void no_such_device_in_routine(void)
{
    omp_target_free(omp_target_alloc(8, 7), 7);
}

static void negative_teams(void)
{
#pragma omp target teams num_teams(array[0] - 4)
    array[omp_get_team_num()] = 1;
}

static void bare_kernel(void)
{
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1)
    array[0] = 1;
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(growing_a_mapping),
        CASE(absent_in_map),
        CASE(absent_in_update),
        CASE(null_pointer),
        CASE(negative_length),
        CASE(too_much_memory),
        CASE(no_such_device),
        CASE(no_such_default_device),
        CASE(no_such_device_in_routine),
        CASE(negative_teams),
        CASE(bare_kernel),
    };
    return RUN_CASES(cases, argc, argv);
}
