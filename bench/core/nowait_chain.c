/* The processor time of a chain of small `nowait depend` regions, over that of the same regions blocking. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_CELLS = 100000, STEPS = 3000, ROUNDS = 15 };

static double cells[MOST_CELLS];

static double blocking(int count)
{
    clock_t start = clock();
    for (int step = 0; step < STEPS; step++) {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < count; i++)
            cells[i] += 1;
    }
    return (double)(clock() - start);
}

static double chained(int count)
{
    clock_t start = clock();
    for (int step = 0; step < STEPS; step++) {
#pragma omp target teams distribute parallel for nowait depend(inout : cells)
        for (int i = 0; i < count; i++)
            cells[i] += 1;
    }
#pragma omp taskwait
    return (double)(clock() - start);
}

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values)
{
    qsort(values, ROUNDS, sizeof *values, compare);
    return values[ROUNDS / 2];
}

static void measure(int count)
{
    double plain[ROUNDS], chain[ROUNDS], ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        plain[round] = blocking(count);
        chain[round] = chained(count);
        ratios[round] = chain[round] / plain[round];
    }
    const double microseconds = 1e6 / CLOCKS_PER_SEC / STEPS;
    printf("regions of %6d cells: blocking %5.2f us, chained %5.2f us of processor time each; ratio %.2f\n",
           count, median(plain) * microseconds, median(chain) * microseconds, median(ratios));
}

int main(void)
{
#pragma omp target enter data map(to : cells)
    measure(MOST_CELLS);
    measure(1);
#pragma omp target exit data map(from : cells)
    return cells[0] != 4.0 * ROUNDS * STEPS || cells[MOST_CELLS - 1] != 2.0 * ROUNDS * STEPS;
}
