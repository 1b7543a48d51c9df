/* Map types, modifiers and reference counts, on scalars and arrays. */
#include <stdint.h>
#include <stdlib.h>

#include "cases.h"
#include "device_access.h"

enum { N = 16 };

static void map_types_copy_only_their_way(void)
{
    int in = 1, out = 2, both = 3, neither = 4;
#pragma omp target map(to : in) map(from : out) map(tofrom : both) map(alloc : neither)
    {
        out = in + both;
        in = both = neither = 9;
    }
    expect_equal(in, 1);
    expect_equal(out, 4);
    expect_equal(both, 9);
    expect_equal(neither, 4);
    expect_true(!is_present(&in) && !is_present(&out) && !is_present(&both) && !is_present(&neither));
}

static void only_the_first_entry_and_the_last_exit_copy(void)
{
    int x = 1;
#pragma omp target enter data map(to : x)
    x = 2;
#pragma omp target enter data map(to : x)
    expect_equal(on_device(&x), 1);
    set_on_device(&x, 3);
#pragma omp target exit data map(from : x)
    expect_equal(x, 2);
#pragma omp target exit data map(from : x)
    expect_equal(x, 3);
    expect_true(!is_present(&x));
}

static void always_copies_at_any_count(void)
{
    int x = 1;
#pragma omp target data map(to : x)
    {
        x = 2;
#pragma omp target data map(always, tofrom : x)
        {
            expect_equal(on_device(&x), 2);
            set_on_device(&x, 3);
        }
        expect_equal(x, 3);
    }
}

static void release_counts_down_and_delete_removes(void)
{
    int x = 1;
    for (int i = 0; i < 3; i++) {
#pragma omp target enter data map(to : x)
    }
    set_on_device(&x, 2);
#pragma omp target exit data map(release : x)
    expect_true(is_present(&x));
#pragma omp target exit data map(delete : x)
    expect_true(!is_present(&x));
#pragma omp target exit data map(from : x)
#pragma omp target update from(x)
    expect_equal(x, 1);
}

static void hold_outlasts_delete(void)
{
    int x = 1;
#pragma omp target data map(ompx_hold, tofrom : x)
    {
#pragma omp target exit data map(delete : x)
        expect_true(is_present(&x));
        set_on_device(&x, 2);
    }
    expect_equal(x, 2);
    expect_true(!is_present(&x));
}

static void a_section_keeps_its_indices(void)
{
    int array[N], pointee[N];
    int *pointer = pointee;
    count_up(array, N, 0);
    count_up(pointee, N, 100);
#pragma omp target map(array[4 : 4]) map(to : pointer[10 : 4])
    for (int i = 0; i < 4; i++)
        array[4 + i] = pointer[10 + i];
    for (int i = 0; i < N; i++)
        expect("array", i, array[i], i >= 4 && i < 8 ? 106 + i : i);
}

static void a_part_counts_as_its_whole(void)
{
    int array[N];
    count_up(array, N, 0);
#pragma omp target enter data map(to : array)
#pragma omp target enter data map(alloc : array[2 : 2])
    set_on_device(&array[0], -1);
    set_on_device(&array[5], -1);
#pragma omp target exit data map(release : array)
    expect_true(is_present(&array[N - 1]));
#pragma omp target exit data map(from : array[5 : 1])
    expect_equal(array[0], 0);
    expect_equal(array[5], -1);
    expect_true(!is_present(array));
}

static void aliases_in_one_directive_count_once(void)
{
    int array[N];
    int *input = array, *output = array;
    count_up(array, N, 0);
#pragma omp target map(from : output[ : N]) map(to : input[ : N])
    for (int i = 0; i < N; i++)
        output[i] = 2 * input[i];
    for (int i = 0; i < N; i++)
        expect("array", i, array[i], 2 * i);

#pragma omp target enter data map(to : input[2 : 3], output[ : N])
    expect_equal(on_device(&array[N - 1]), 2 * (N - 1));
#pragma omp target exit data map(release : array)
    expect_true(!is_present(&array[2]));
}

static void an_implicit_map_accepts_a_part(void)
{
    int array[N] = {0};
#pragma omp target data map(array[4 : 2])
    {
#pragma omp target
        array[5] = 7;
    }
    expect_equal(array[5], 7);
}

static void empty_sections_map_nothing(void)
{
    int x = 0, length = 0, stayed_null = 0;
    int *null = NULL, *pointer = &x;
#pragma omp target map(null[ : length]) map(from : stayed_null)
    stayed_null = !null;
    expect_true(stayed_null);
#pragma omp target data map(pointer[ : length])
    expect_true(!is_present(&x));
#pragma omp target enter data map(to : pointer[ : 1])
#pragma omp target exit data map(delete : pointer[ : 0])
    expect_true(!is_present(&x));
}

static void present_accepts_what_is_mapped(void)
{
    int x = 1;
#pragma omp target data map(to : x)
    {
#pragma omp target map(present, alloc : x)
        x++;
#pragma omp target update from(present : x)
    }
    expect_equal(x, 2);
}

static void private_copies_are_apart_from_mapped_ones(void)
{
    int array[N], sum = 0;
    double scale = 0.5;
    signed char offset = -3;
    count_up(array, N, 0);
#pragma omp target data map(to : array)
    {
        array[1] = 50;
#pragma omp target firstprivate(array) map(from : sum)
        {
            sum = (int)(array[1] * scale) + offset;
            array[1] = -1;
        }
        expect_equal(on_device(&array[1]), 1);
    }
    expect_equal(sum, 22);
    expect_equal(array[1], 50);
}

static void device_addresses_pass_through_clauses(void)
{
    int array[N] = {0}, x = 0;
    int *pointer = array;
    void *array_on_device = NULL;
#pragma omp target data map(array, x)
    {
        array_on_device = omp_get_mapped_ptr(array, omp_get_default_device());
#pragma omp target data use_device_ptr(pointer) use_device_addr(x)
        {
            expect_true(pointer == array_on_device);
#pragma omp target is_device_ptr(pointer) has_device_addr(x)
            pointer[3] = x = 5;
        }
        expect_equal(array[3] + x, 0);
    }
    expect_true(array_on_device != array && pointer == array);
    expect_equal(array[3], 5);
    expect_equal(x, 5);
}

static void constants_are_not_copied_back(void)
{
    static const int primes[] = {2, 3, 5, 7};
    static const struct {
        const int *relocated;
        int factor;
    } record = {primes, 10};
    int value = 2;
#pragma omp target map(value, primes, record)
    value = primes[value] * record.factor;
    expect_equal(value, 50);
}

static void alignment_carries_over(void)
{
    _Alignas(128) char bytes[256] = {0};
    uintptr_t base = 1;
#pragma omp target map(bytes[3 : 5]) map(from : base)
    base = (uintptr_t)bytes;
    expect_equal(base % 128, 0);
}

static void update_copies_only_its_section(void)
{
    int array[N];
    count_up(array, N, 0);
#pragma omp target data map(to : array)
    {
        count_up(array, N, 100);
#pragma omp target update to(array[2 : 3])
        count_up(array, N, 200);
#pragma omp target update from(array[0 : 8])
    }
    for (int i = 0; i < N; i++)
        expect("array", i, array[i], i + (i >= 8 ? 200 : i >= 2 && i < 5 ? 100 : 0));
}

/* The strides are prime to the count, so each visits all elements in an order of its own. */
static void thousands_of_neighbours_stay_apart(void)
{
    enum { COUNT = 4096 };
    static int values[COUNT];
    count_up(values, COUNT, 0);
    for (int i = 0; i < COUNT; i++) {
#pragma omp target enter data map(to : values[i * 1237 % COUNT : 1])
    }
    count_up(values, COUNT, -COUNT);
    for (int i = 0; i < COUNT; i++) {
        int index = i * 2731 % COUNT;
        expect("present before", index, is_present(&values[index]), 1);
#pragma omp target exit data map(from : values[index : 1])
        expect("present after", index, is_present(&values[index]), 0);
        expect("values", index, values[index], index);
    }
}

#define EIGHT(each, x) each(x##0) each(x##1) each(x##2) each(x##3) each(x##4) each(x##5) each(x##6) each(x##7)
#define FORTY(each, x) \
    EIGHT(each, x##0) EIGHT(each, x##1) EIGHT(each, x##2) EIGHT(each, x##3) EIGHT(each, x##4)
#define DECLARE(name) long name = next++;
#define FOLD(name) digest = digest * 3 + (unsigned long)(name);

static void eighty_arguments_arrive_in_order(void)
{
    long next = 1;
    unsigned long digest = 0;
    FORTY(DECLARE, a) FORTY(DECLARE, b)
#pragma omp target map(digest)
    {
        FORTY(FOLD, a) FORTY(FOLD, b)
    }
    unsigned long want = 0;
    for (long i = 1; i < next; i++)
        want = want * 3 + (unsigned long)i;
    expect_equal(digest, want);
}

static void a_section_may_lie_below_its_base(void)
{
    int values[20] = {0}, *middle = values + 10;
#pragma omp target data map(middle[-8 : 4])
#pragma omp target
    middle[-8] = 1;
    expect_equal(values[2], 1);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(map_types_copy_only_their_way),
        CASE(only_the_first_entry_and_the_last_exit_copy),
        CASE(always_copies_at_any_count),
        CASE(release_counts_down_and_delete_removes),
        CASE(hold_outlasts_delete),
        CASE(a_section_keeps_its_indices),
        CASE(a_section_may_lie_below_its_base),
        CASE(a_part_counts_as_its_whole),
        CASE(aliases_in_one_directive_count_once),
        CASE(an_implicit_map_accepts_a_part),
        CASE(empty_sections_map_nothing),
        CASE(present_accepts_what_is_mapped),
        CASE(private_copies_are_apart_from_mapped_ones),
        CASE(device_addresses_pass_through_clauses),
        CASE(constants_are_not_copied_back),
        CASE(alignment_carries_over),
        CASE(update_copies_only_its_section),
        CASE(thousands_of_neighbours_stay_apart),
        CASE(eighty_arguments_arrive_in_order),
    };
    return RUN_CASES(cases, argc, argv);
}
