// Loops whose team the compiler may narrow, down to one thread that runs them as a host would.
#include <limits.h>

#include "cases.h"

enum { COUNT = 3000, BINS = 19 };

static volatile int divisors[] = {1, 2, 7, 16, 27, 1000, 5000, -1, -13};
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `d` */
#define FOR_EACH_DIVISOR(d)                                               \
    for (size_t at_ = 0; at_ < sizeof divisors / sizeof *divisors; at_++) \
        for (int d = divisors[at_], once_ = 1; once_; once_ = 0)
/* NOLINTEND(bugprone-macro-parentheses) */

static void signed_quotients_cross_zero(void)
{
    static int out[COUNT];
    FOR_EACH_DIVISOR(d)
    {
        int first = -COUNT / 2;
#pragma omp target teams distribute parallel for map(from : out)
        for (int i = first; i < first + COUNT; i++)
            out[i - first] = i / d * 1000 + i % d + i % d / (d + 3) + (i + 5) / 32;
        for (int i = first; i < first + COUNT; i++)
            expect("out", i, out[i - first], i / d * 1000 + i % d + i % d / (d + 3) + (i + 5) / 32);
    }
}

static void unsigned_dividends_wrap(void)
{
    static unsigned out[COUNT];
    static volatile unsigned firsts[] = {INT_MAX - COUNT / 2, UINT_MAX - COUNT / 2};
    for (int which = 0; which < 2; which++) {
        FOR_EACH_DIVISOR(d)
        {
            unsigned first = firsts[which], width = (unsigned)d;
#pragma omp target teams distribute num_teams(2) map(from : out)
            for (unsigned i = 0; i < COUNT; i++)
                out[i] = (first + i) / width * 3 + (first + i) % width;
            for (unsigned i = 0; i < COUNT; i++)
                expect("out", i, out[i], (first + i) / width * 3 + (first + i) % width);
        }
    }
}

static void collapsed_loops_of_any_length(void)
{
    static int out[COUNT];
    static volatile int shapes[][3] = {{5, 5, 5}, {1, 1, 1}, {3, 1, 70}, {2, 40, 1}, {4, 0, 3}, {2, 3, 100}};
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        int depth = shapes[shape][0], rows = shapes[shape][1], columns = shapes[shape][2], outer = 4;
        memset(out, 0, sizeof out);
#pragma omp target teams distribute parallel for collapse(4) map(out)
        for (int e = 0; e < outer; e++)
            for (int k = depth; k > 0; k--)
                for (int j = 0; j < rows; j++)
                    for (int i = 0; i < 2 * columns; i += 2)
                        out[((e * depth + k - 1) * rows + j) * columns + i / 2] +=
                            e << 24 | k << 16 | j << 8 | i;
        for (int at = 0; at < outer * depth * rows * columns; at++) {
            int row = at / columns, plane = row / rows;
            expect("out", at, out[at],
                   plane / depth << 24 | (plane % depth + 1) << 16 | row % rows << 8 | at % columns * 2);
        }
    }
}

static void sections_are_reduced(void)
{
    static volatile int length = BINS;
    long fixed[BINS] = {0}, varying[BINS] = {0};
    int count = length;
#pragma omp target teams distribute parallel for reduction(+ : fixed[ : BINS])
    for (int i = 0; i < COUNT; i++)
        fixed[i * i % BINS] += i;
#pragma omp target teams distribute parallel for reduction(+ : varying[ : count])
    for (int i = 0; i < COUNT; i++)
        varying[i * i % count] += i;
    for (int i = 0; i < COUNT; i++) {
        fixed[i * i % BINS] -= i;
        varying[i * i % BINS] -= i;
    }
    for (int bin = 0; bin < BINS; bin++) {
        expect("fixed", bin, fixed[bin], 0);
        expect("varying", bin, varying[bin], 0);
    }
}

static void rows_are_summed_by_simd(void)
{
    static double table[COUNT], sums[COUNT];
    for (int i = 0; i < COUNT; i++)
        table[i] = i % 11;
    FOR_EACH_DIVISOR(length)
    {
        int rows = length > 0 ? COUNT / length : 0;
#pragma omp target teams distribute parallel for map(to : table) map(from : sums)
        for (int row = 0; row < rows; row++) {
            double sum = 1;
#pragma omp simd reduction(+ : sum)
            for (int i = 0; i < length; i++)
                sum += table[row * length + i] * table[i];
            sums[row] = sum;
        }
        for (int i = 0; i < rows * length; i++)
            sums[i / length] -= table[i] * table[i % length];
        for (int row = 0; row < rows; row++)
            expect("sums", row, sums[row], 1);
    }
}

/* Its gathers send it to one thread, whose rounding has to be the same on both engines and at any width. */
static void a_sum_of_gathers_is_taken_in_order(void)
{
    static float values[COUNT];
    static int order[COUNT];
    for (int i = 0; i < COUNT; i++) {
        values[i] = 1.0F / (float)(i + 1);
        order[i] = i * 7 % COUNT;
    }
    float sum = 0, in_order = 0;
#pragma omp target teams distribute parallel for num_teams(1) reduction(+ : sum) map(to : values, order)
    for (int i = 0; i < COUNT; i++)
        sum += values[order[order[order[i]]]];
    for (int i = 0; i < COUNT; i++)
        in_order += values[order[order[order[i]]]];
    expect_true(sum == in_order);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(signed_quotients_cross_zero),   CASE(unsigned_dividends_wrap),
        CASE(collapsed_loops_of_any_length), CASE(sections_are_reduced),
        CASE(rows_are_summed_by_simd),       CASE(a_sum_of_gathers_is_taken_in_order),
    };
    return RUN_CASES(cases, argc, argv);
}
