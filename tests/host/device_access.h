/* Looks at and changes the default device's copy of a mapped int, through kernels and with no map clause. */
#ifndef HEDDLE_TESTS_DEVICE_ACCESS_H
#define HEDDLE_TESTS_DEVICE_ACCESS_H

#include <omp.h>

static inline int is_present(const void *host)
{
    return omp_target_is_present(host, omp_get_default_device());
}

static inline int on_device(const int *host)
{
    int value = 0;
#pragma omp target map(from : value)
    value = *host;
    return value;
}

static inline void set_on_device(int *host, int value)
{
#pragma omp target
    *host = value;
}

/* values[i] becomes first + i. */
static inline void count_up(int *values, int count, int first)
{
    for (int i = 0; i < count; i++)
        values[i] = first + i;
}

#endif
