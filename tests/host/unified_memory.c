/* A program that requires unified shared memory: the device works on the host's storage. */
#pragma omp requires unified_shared_memory

#include "cases.h"
#include "device_access.h"

int global = 1;
#pragma omp declare target(global)

struct node {
    int value;
    struct node *next;
};

static void unmapped_pointers_can_be_followed(void)
{
    struct node last = {3, NULL}, middle = {2, &last}, first = {1, &middle};
    struct node *head = &first;
#pragma omp target
    for (struct node *node = head; node; node = node->next)
        node->value *= 10;
    expect_equal(first.value + middle.value + last.value, 60);
    expect_true(omp_target_is_accessible(&last, sizeof last, omp_get_default_device()));
}

static void a_map_makes_no_copy(void)
{
    int x = 1;
#pragma omp target data map(to : x)
    {
        set_on_device(&x, 2);
        expect_equal(x, 2);
        expect_true(omp_get_mapped_ptr(&x, omp_get_default_device()) == &x);
    }
}

static void close_makes_a_copy(void)
{
    int x = 1;
#pragma omp target data map(close, tofrom : x)
    {
        set_on_device(&x, 2);
        expect_equal(x, 1);
    }
    expect_equal(x, 2);
}

static void globals_are_the_hosts(void)
{
    global = 5;
#pragma omp target
    global++;
#pragma omp target update from(global)
    expect_equal(global, 6);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(unmapped_pointers_can_be_followed),
        CASE(a_map_makes_no_copy),
        CASE(close_makes_a_copy),
        CASE(globals_are_the_hosts),
    };
    return RUN_CASES(cases, argc, argv);
}
