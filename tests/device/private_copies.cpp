// A directive's private copy is apart from the original, also where clang fears that the original escapes:
// if it is an array with a subscript, if its address is taken, or if a parallel region uses it.
#include <omp.h>

#include "cases.h"

enum : int { COUNT = 256, BINS = 4, START = 1000 };

#pragma omp begin declare target
int scratch, total, latest, place, turn, tallies[BINS];
#pragma omp end declare target

namespace
{

void expect_counted(const int *bins)
{
    for (int bin = 0; bin < BINS; bin++)
        expect("bins", bin, bins[bin], START + COUNT / BINS);
}

void array_reduced_by_simd()
{
    int result[BINS];
#pragma omp target map(from : result)
    {
        int bins[BINS] = {START, START, START, START};
#pragma omp simd reduction(+ : bins)
        for (int i = 0; i < COUNT; i++)
            bins[i / (COUNT / BINS)]++;
        for (int bin = 0; bin < BINS; bin++)
            result[bin] = bins[bin];
    }
    expect_counted(result);
}

void add(int *sum, int value)
{
    *sum += value;
}

#define COUNT_FROM_START                                                          \
    int sum = 0;                                                                  \
    add(&sum, START);                                                             \
    _Pragma("omp simd reduction(+ : sum)") for (int i = 0; i < count; i++) sum++; \
    return sum;

int in_a_function(int count)
{
    COUNT_FROM_START
}

template <typename Count> int in_a_template(Count count)
{
    COUNT_FROM_START
}

struct counter {
    static int in_a_method(int count)
    {
        COUNT_FROM_START
    }
};

template <typename Count> struct generic_counter {
    static int in_a_method(Count count)
    {
        COUNT_FROM_START
    }
};

template <typename Count> struct counted {
    int in_an_initializer = [](Count count) { COUNT_FROM_START }(COUNT);
};

void sums_in_every_kind_of_function()
{
    int sums[7];
#pragma omp target map(from : sums)
    {
        sums[0] = in_a_function(COUNT);
        sums[1] = in_a_template(long{COUNT});
        sums[2] = counter::in_a_method(COUNT);
        sums[3] = generic_counter<short>::in_a_method(COUNT);
        sums[4] = [](int count) { COUNT_FROM_START }(COUNT);
        sums[5] = [](auto count) { COUNT_FROM_START }(long{COUNT});
        const counted<long> initialized;
        sums[6] = initialized.in_an_initializer;
    }
    for (int i = 0; i < 7; i++)
        expect("sums", i, sums[i], START + COUNT);
}

int original_after_worksharing()
{
    int mine[2] = {START, omp_get_thread_num()};
#pragma omp for private(mine)
    for (int i = 0; i < COUNT; i++)
        mine[0] = mine[1] = -1;
#pragma omp single private(mine)
    mine[0] = mine[1] = -2;
#pragma omp sections private(mine)
    {
        mine[0] = mine[1] = -3;
    }
    return mine[0] + mine[1];
}

void originals_outlive_worksharing()
{
    int after[COUNT];
#pragma omp target parallel num_threads(COUNT) map(from : after)
    after[omp_get_thread_num()] = original_after_worksharing();
    for (int i = 0; i < COUNT; i++)
        expect("after", i, after[i], START + i);
}

// The copy is still the whole team's.
void original_outlives_distribute()
{
    int after, seen[BINS];
#pragma omp target teams num_teams(1) thread_limit(COUNT) map(from : after, seen)
    {
        int count = -1;
#pragma omp distribute private(count)
        for (int bin = 0; bin < BINS; bin++) {
            count = START;
#pragma omp parallel for
            for (int i = 0; i < COUNT / BINS; i++) {
#pragma omp atomic
                count++;
            }
            seen[bin] = count;
        }
        after = count;
    }
    expect_counted(seen);
    expect_equal(after, -1);
}

int counter_after_its_loop(int *sum)
{
    int i = 0;
    add(&i, START);
#pragma omp for
    for (i = 0; i < BINS; i++)
        *sum += i;
    return i;
}

void counter_outlives_its_loop()
{
    int after, sum = 0;
#pragma omp target parallel num_threads(1) map(from : after) map(sum)
    after = counter_after_its_loop(&sum);
    expect_equal(sum, BINS * (BINS - 1) / 2);
    expect_equal(after, START);
}

void linear_variable_steps_from_its_start()
{
    int after, places[COUNT];
#pragma omp target map(from : after, places)
    {
        int place = 0;
        add(&place, START);
#pragma omp simd linear(place : 2)
        for (int i = 0; i < COUNT; i++) {
            places[i] = place;
            place += 2;
        }
        after = place;
    }
    for (int i = 0; i < COUNT; i++)
        expect("places", i, places[i], START + 2 * i);
    expect_equal(after, START + 2 * COUNT);
}

void variables_with_allocators()
{
    int sum = START, numbers[COUNT];
#pragma omp target parallel num_threads(COUNT) map(sum) map(from : numbers)
    {
        int first, second, third = 0;
#pragma omp allocate(first) allocator(omp_default_mem_alloc)
#pragma omp allocate(second) allocator(omp_low_lat_mem_alloc)
        first = second = omp_get_thread_num();
#pragma omp for reduction(+ : sum) private(third) allocate(omp_large_cap_mem_alloc : sum) \
    allocate(omp_pteam_mem_alloc : third)
        for (int i = 0; i < COUNT; i++) {
            third = i;
            sum += third;
        }
        numbers[omp_get_thread_num()] = first + second + third;
    }
    expect_equal(sum, START + COUNT * (COUNT - 1) / 2);
    for (int i = 0; i < COUNT; i++)
        expect("numbers", i, numbers[i], 2 * i);
}

#pragma omp begin declare target
void share_out_with_globals(int *places)
{
#pragma omp for private(scratch, tallies) reduction(+ : total) lastprivate(latest) linear(place : 2)
    for (turn = 0; turn < COUNT; turn++) {
        scratch = latest = turn;
        int bin = scratch % BINS;
        tallies[bin] = -1;
        places[turn] = place;
        place += 2;
        int count = 0;
#pragma omp simd reduction(+ : count)
        for (int i = 0; i < scratch; i++)
            count++;
        total += count;
    }
}

void open_region_with_globals()
{
#pragma omp parallel for reduction(+ : total) firstprivate(scratch)
    for (int i = 0; i < scratch; i++)
        total += scratch;
#pragma omp task firstprivate(scratch)
    scratch = -1;
#pragma omp taskwait
}
#pragma omp end declare target

void copies_of_globals()
{
    int places[COUNT];
    scratch = total = place = START;
    for (int &tally : tallies)
        tally = START + COUNT / BINS;
#pragma omp target map(always, tofrom : scratch, total, latest, place, tallies) map(from : places)
    {
#pragma omp parallel
        share_out_with_globals(places);
        open_region_with_globals();
    }
    expect_equal(scratch, START);
    expect_equal(total, START + COUNT * (COUNT - 1) / 2 + START * START);
    expect_equal(latest, COUNT - 1);
    expect_equal(place, START + 2 * COUNT);
    expect_counted(tallies);
    for (int i = 0; i < COUNT; i++)
        expect("places", i, places[i], START + 2 * i);
}

} // namespace

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(array_reduced_by_simd),         CASE(sums_in_every_kind_of_function),
        CASE(originals_outlive_worksharing), CASE(original_outlives_distribute),
        CASE(counter_outlives_its_loop),     CASE(linear_variable_steps_from_its_start),
        CASE(variables_with_allocators),     CASE(copies_of_globals),
    };
    return RUN_CASES(cases, argc, argv);
}
