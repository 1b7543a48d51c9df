/* The memory that a million mappings take, and the time that attaching pointers takes in each order. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { MAPPINGS = 1000000, POINTERS = 400000, PRIME = 7919 };

struct node {
    double *value;
    long payload;
};

static double cells[MAPPINGS];
static struct node nodes[POINTERS];

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

static double sum_through_pointers(int count)
{
    double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(alloc : nodes[0 : count])
    for (int i = 0; i < count; i++)
        sum += *nodes[i].value;
    return sum;
}

/* Returns the microseconds for each pointer. The order goes through the nodes by `stride`. */
static double attach(int count, long stride)
{
#pragma omp target enter data map(to : nodes[0 : count])
    double start = omp_get_wtime();
    for (long i = 0; i < count; i++) {
#pragma omp target enter data map(alloc : nodes[i * stride % count].value[0 : 1])
    }
    double seconds = omp_get_wtime() - start;
    if (sum_through_pointers(count) != count)
        exit(EXIT_FAILURE);
#pragma omp target exit data map(delete : nodes[0 : count])
    return seconds * 1e6 / count;
}

int main(void)
{
    for (int i = 0; i < MAPPINGS; i++)
        cells[i] = 1;
    for (int i = 0; i < POINTERS; i++)
        nodes[i].value = &cells[i];
    sum_through_pointers(0);
    double before = peak_megabytes();
    for (int i = 0; i < MAPPINGS; i++) {
#pragma omp target enter data map(to : cells[i : 1])
    }
    printf("a million mappings of 8 bytes take %.0f MB\n", peak_megabytes() - before);
    for (int count = POINTERS / 10; count <= POINTERS; count *= 10)
        printf("attaching %6d pointers takes %.2f us each ascending, %.2f descending and %.2f scattered\n",
               count, attach(count, 1), attach(count, count - 1), attach(count, PRIME));
}
