/* Declare-target variables, some of them defined in globals_elsewhere.c. */
#include "cases.h"
#include "device_access.h"

enum { N = 4 };

#pragma omp begin declare target
int table[N] = {1, 2, 3, 4};
static int *third = &table[2];
int counter = 10;
int *buffer;
extern int shared_between_files;
int next_elsewhere(void);
#pragma omp end declare target

static int linked[N] = {5, 6, 7, 8};
#pragma omp declare target link(linked)

static void the_device_starts_with_the_initializers(void)
{
    int got = 0;
    table[2] = -1;
#pragma omp target map(from : got)
    got = *third;
    expect_equal(got, 3);
    expect_true(is_present(&table[N - 1]));
}

static void only_update_and_always_copy_a_global(void)
{
    counter = 20;
#pragma omp target map(counter)
    counter++;
    expect_equal(counter, 20);
#pragma omp target exit data map(delete : counter)
#pragma omp target update from(counter)
    expect_equal(counter, 11);
    counter = 30;
#pragma omp target data map(always, to : counter)
    expect_equal(on_device(&counter), 30);
}

static void a_global_pointer_is_attached(void)
{
    static int values[N];
    buffer = values;
#pragma omp target data map(buffer[ : N])
    {
#pragma omp target
        buffer[1] = 9;
    }
    expect_equal(values[1], 9);
    expect_true(buffer == values);
}

static void a_linked_global_is_mapped_on_demand(void)
{
    expect_true(!is_present(linked));
    for (int round = 0; round < 2; round++) {
        linked[0] = round;
#pragma omp target map(linked)
        linked[1] += linked[0] + 1;
    }
    expect_equal(linked[1], 9);
    expect_true(!is_present(linked));
}

static void files_share_externs_and_keep_statics(void)
{
    int got = 0;
#pragma omp target map(from : got)
    {
        shared_between_files += 5;
        got = next_elsewhere();
    }
    expect_equal(got, 1106);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(the_device_starts_with_the_initializers),
        CASE(only_update_and_always_copy_a_global),
        CASE(a_global_pointer_is_attached),
        CASE(a_linked_global_is_mapped_on_demand),
        CASE(files_share_externs_and_keep_statics),
    };
    return RUN_CASES(cases, argc, argv);
}
