/* Struct members, pointer attachment and mappers. */
#include <stddef.h>

#include "cases.h"
#include "device_access.h"

enum { N = 8 };

struct record {
    int before[N];
    int first;
    double second;
    int *pointer;
    int after[N];
};

static int through_device_pointer(const struct record *record, int index)
{
    int value = 0;
#pragma omp target map(from : value) map(alloc : record[ : 1])
    value = record->pointer[index];
    return value;
}

static void members_are_mapped_alone(void)
{
    struct record record = {.first = 1, .second = 2.5};
#pragma omp target data map(to : record.first) map(tofrom : record.second)
    {
        expect_true(!is_present(record.before) && !is_present(record.after));
#pragma omp target map(record.first, record.second)
        record.second += ++record.first;
    }
    expect_equal(record.first, 1);
    expect_equal(record.second, 4.5);
    expect_true(!is_present(&record.first));
}

static void a_member_of_a_present_struct_is_not_copied(void)
{
    struct record record = {.first = 1};
#pragma omp target enter data map(to : record)
    record.first = 2;
#pragma omp target data map(record.first, record.second)
    expect_equal(on_device(&record.first), 1);
    expect_equal(record.first, 2);
#pragma omp target exit data map(release : record)
    expect_true(!is_present(&record.first));
}

static void copies_leave_an_attached_pointer_alone(void)
{
    int values[N];
    count_up(values, N, 10);
    struct record record = {.pointer = values};
#pragma omp target data map(record, record.pointer[2 : 4])
    {
        record.first = 7;
#pragma omp target update to(record)
        expect_equal(through_device_pointer(&record, 3), 13);
        record.first = 0;
#pragma omp target update from(record)
        expect_true(record.pointer == values);
        expect_equal(record.first, 7);
    }
    expect_true(record.pointer == values);
}

static void a_new_pointee_is_attached(void)
{
    int first[N], second[N];
    count_up(first, N, 10);
    count_up(second, N, 20);
    struct record record = {.pointer = first};
#pragma omp target data map(to : record)
    {
#pragma omp target data map(to : record.pointer[ : N])
        expect_equal(through_device_pointer(&record, 1), 11);
        record.pointer = second;
#pragma omp target data map(to : record.pointer[ : N])
        expect_equal(through_device_pointer(&record, 1), 21);
    }
    expect_true(!is_present(first) && !is_present(second) && !is_present(&record));
}

static void a_new_pointer_is_attached(void)
{
    int values[N];
    count_up(values, N, 10);
    struct record record = {.pointer = values};
#pragma omp target data map(to : values)
#pragma omp target data map(to : record, record.pointer[ : 0])
    expect_equal(through_device_pointer(&record, 5), 15);
}

static void rows_attach_to_an_array_of_pointers(void)
{
    int cells[N][N], sum = 0;
    int *pointers[N];
    int **rows = pointers;
#pragma omp target enter data map(alloc : rows[ : N])
    for (int i = N - 1; i >= 0; i--) {
        rows[i] = cells[i];
        count_up(rows[i], N, 10 * i);
#pragma omp target enter data map(to : rows[i][ : N])
    }
#pragma omp target map(sum)
    for (int i = 0; i < N; i++)
        sum += rows[i][i];
    for (int i = 0; i < N; i++) {
#pragma omp target exit data map(release : rows[i][ : N])
    }
#pragma omp target exit data map(from : rows[ : N])
    expect_equal(2 * sum, 11 * N * (N - 1));
    for (int i = 0; i < N; i++)
        expect("row restored and unmapped", i, rows[i] == cells[i] && !is_present(cells[i]), 1);
    expect_true(!is_present(pointers));
}

static void a_chain_of_pointers_is_followed(void)
{
    int values[N] = {0};
    struct record record = {.first = 6, .pointer = values};
    struct {
        struct record *record;
    } outer = {&record}, *top = &outer;
#pragma omp target map(top[ : 1], top->record[ : 1], top->record->pointer[ : N])
    top->record->pointer[2] = top->record->first;
    expect_equal(values[2], 6);
    expect_true(outer.record == &record && record.pointer == values);
}

struct vector {
    int length;
    int *data;
};
#pragma omp declare mapper(struct vector v) map(v, v.data[ : v.length])
#pragma omp declare mapper(read_only : struct vector v) map(to : v, v.data[ : v.length])

struct pair {
    struct vector left;
    struct vector right;
};
#pragma omp declare mapper(struct pair p) map(p.left, p.right)

static void a_named_mapper_narrows_the_map_type(void)
{
    int values[N] = {4}, seen = 0;
    struct vector vector = {N, values};
#pragma omp target map(mapper(read_only), tofrom : vector) map(from : seen)
    seen = vector.data[0]++;
    expect_equal(seen, 4);
    expect_equal(values[0], 4);
}

static void a_mapper_applies_to_each_element(void)
{
    enum { COUNT = 50 };
    int values[COUNT][2] = {0};
    struct vector vectors[COUNT];
    for (int i = 0; i < COUNT; i++)
        vectors[i] = (struct vector){2, values[i]};
#pragma omp target map(vectors[1 : COUNT - 1])
    for (int i = 1; i < COUNT; i++)
        vectors[i].data[1] = i;
    for (int i = 0; i < COUNT; i++) {
        expect("values", i, values[i][1], i);
        expect("restored", i, vectors[i].data == values[i], 1);
        expect("present", i, is_present(values[i]) || is_present(&vectors[i]), 0);
    }
}

static void mappers_nest_and_apply_implicitly(void)
{
    int left[N] = {0}, right[N] = {0, 3};
    struct pair pair = {{N, left}, {N, right}};
#pragma omp target
    pair.left.data[N - 1] = pair.right.data[1];
    expect_equal(left[N - 1], 3);
    expect_true(!is_present(left) && !is_present(right) && !is_present(&pair));
}

static void modifiers_and_updates_reach_a_mappers_parts(void)
{
    int values[N] = {1};
    struct vector vector = {N, values};
#pragma omp target enter data map(to : vector)
    values[0] = 2;
#pragma omp target enter data map(always, to : vector)
    expect_equal(on_device(values), 2);
    set_on_device(values, 3);
#pragma omp target update from(vector)
    expect_equal(values[0], 3);
    expect_true(vector.data == values);
#pragma omp target exit data map(delete : vector)
    expect_true(!is_present(values) && !is_present(&vector));
}

static void a_section_with_a_mapper_keeps_its_base(void)
{
    for (int length = 1; length <= 2; length++) {
        int values[4] = {0};
        struct vector all[] = {{1, values}, {1, values + 1}, {1, values + 2}, {1, values + 3}},
                      *vectors = all;
#pragma omp target data map(vectors[2 : length])
#pragma omp target
        vectors[2].data[0] = 7;
        expect("values", length, values[2], 7);
    }
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(members_are_mapped_alone),
        CASE(a_member_of_a_present_struct_is_not_copied),
        CASE(copies_leave_an_attached_pointer_alone),
        CASE(a_new_pointee_is_attached),
        CASE(a_new_pointer_is_attached),
        CASE(rows_attach_to_an_array_of_pointers),
        CASE(a_chain_of_pointers_is_followed),
        CASE(a_named_mapper_narrows_the_map_type),
        CASE(a_mapper_applies_to_each_element),
        CASE(a_section_with_a_mapper_keeps_its_base),
        CASE(mappers_nest_and_apply_implicitly),
        CASE(modifiers_and_updates_reach_a_mappers_parts),
    };
    return RUN_CASES(cases, argc, argv);
}
