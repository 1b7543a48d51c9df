// Bad addresses and values. With an argument, each case has the bugs that its lines are marked with.
#include <omp.h>
#include <ompx.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"

enum { N = 64 };

int table[N], neighbour[N];
#pragma omp declare target(table, neighbour)

static int *leak_address(int *address)
{
    return address;
}

static int *dangling(int bug, int *safe)
{
    int mine = 1;
    return leak_address(bug ? &mine : safe);
}

static void set(int *array, int index)
{
    array[index] = 1; // bug: out-of-bounds
}

struct pair {
    int first, second;
};

static int add(struct pair pair)
{
    return pair.first + pair.second;
}

static void structs_passed_by_value(int bug)
{
    struct pair pairs[2] = {{1, 2}, {3, 4}}, *null = bug ? NULL : pairs;
    int sum = 0;
#pragma omp target map(pairs, sum)
    {
        sum += add(pairs[1 + bug]); // bug: out-of-bounds
        sum += add(*null);          // bug: unmapped-pointer
    }
    expect_equal(sum, bug ? 0 : 10);
}

static void bounds(int bug)
{
    int data[N] = {0}, sum = 0, *section = data;
#pragma omp target map(section[8 : 8], sum)
    {
        static const int constants[] = {1, 2, 3};
        int own[4] = {0}, passed[4];
        own[3 + bug] = 1;               // bug: out-of-bounds
        sum += own[2 - 3 * bug];        // bug: out-of-bounds
        sum += constants[2 + bug];      // bug: out-of-bounds
        sum += section[8 - bug];        // bug: out-of-bounds
        section[15 + bug * 300000] = 1; // bug: out-of-bounds
        table[N - 1 + bug] = 1;         // bug: out-of-bounds
        sum += neighbour[0];
        memset(section + 8, 0, 8 * sizeof(int) + bug); // bug: out-of-bounds
        set(passed, 3 + bug);
    }
#pragma omp target teams ompx_bare num_teams(1) thread_limit(8) ompx_dyn_cgroup_mem(8 * sizeof(int))
    {
        int *cells = llvm_omp_target_dynamic_shared_alloc();
        cells[ompx_thread_id_x() + bug] = 0; // bug: out-of-bounds
    }
    expect_equal(sum, bug ? 0 : 3);
}

static void lifetimes(int bug)
{
    int data[N] = {0}, *on_device;
#pragma omp target enter data map(to : data)
    on_device = omp_get_mapped_ptr(data, 0);
#pragma omp target exit data map(delete : data) if (bug)
#pragma omp target is_device_ptr(on_device)
    {
        on_device[0] = 1; // bug: use-after-free
        int safe = 0, *heap = malloc(sizeof *heap), *freed = bug ? heap : NULL;
        *dangling(bug, &safe) = 2; // bug: use-after-free
        free(freed);
        *heap = 3;  // bug: use-after-free
        free(heap); // bug: use-after-free
    }
#pragma omp target exit data map(from : data)
}

static void foreign_pointers(int bug)
{
    int data[N] = {0}, *on_host = data, *null = bug ? NULL : data;
    int *elsewhere = omp_target_alloc(sizeof(int), bug);
#pragma omp target data map(to : data) if (!bug)
#pragma omp target is_device_ptr(elsewhere)
    {
        on_host[0] = 1; // bug: unmapped-pointer
        null[1] = 1;    // bug: unmapped-pointer
        *elsewhere = 1; // bug: unmapped-pointer
    }
    omp_target_free(elsewhere, bug);
    expect_equal(data[0], 0);
}

struct padded {
    char tag;
    double value;
    unsigned low : 3, high : 5;
};

static void unwritten_values(int bug)
{
    struct padded items[3];
    int counter = 0, sum = 0;
#pragma omp target teams num_teams(1) thread_limit(N) map(alloc : items, counter) map(sum)
    {
        items[0].tag = 1;
        items[0].low = 2;
        if (!bug)
            items[0].value = counter = 0;
        items[1] = items[0];
        for (size_t i = 0; i < sizeof *items; i++)
            ((char *)&items[2])[i] = ((char *)&items[0])[i];
        struct padded copy = items[1];
        sum += copy.tag + items[2].low;
        sum += (int)copy.value; // bug: uninitialized
#pragma omp atomic
        counter++; // bug: uninitialized
        int tile[N];
#pragma omp parallel
        {
            int thread = omp_get_thread_num();
            if (thread >= bug)
                tile[thread] = 1;
#pragma omp barrier
#pragma omp atomic
            sum += tile[N - 1 - thread]; // bug: uninitialized
        }
    }
    expect_equal(sum, 3 + N - bug);
}

static void stale_copies(int bug)
{
    int data[N] = {0}, sum = 0;
#pragma omp target data map(to : data)
    {
        data[1] = data[2] = 5;
#pragma omp target map(sum)
        data[1] = 7, sum = data[0] + data[1];
#pragma omp target update from(data[1 : 1])
        data[1]++;
#pragma omp target update to(data) if (!bug)
#pragma omp target map(sum) // bug: stale-data
        sum += data[1];
        table[0] = 1;
#pragma omp target update to(table)
        table[0] += bug;
#pragma omp target map(sum) // bug: stale-data
        sum += table[0];
    }
    expect_equal(sum, 16 - bug);
}

int main(int argc, char **argv)
{
    (void)argv;
    bounds(argc > 1);
    structs_passed_by_value(argc > 1);
    lifetimes(argc > 1);
    foreign_pointers(argc > 1);
    unwritten_values(argc > 1);
    stale_copies(argc > 1);
    return expect_status();
}
