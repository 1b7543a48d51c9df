/* The times of a run, as tables and as a chart. */
#ifndef HEDDLE_BENCH_RESULTS_H
#define HEDDLE_BENCH_RESULTS_H

#include "contender.h"

enum { MAX_CONTENDERS = 24, MAX_ROWS = 48 };

/* Contenders with one label are spellings of one kernel, and stand side by side. */
struct results {
    struct contender contenders[MAX_CONTENDERS];
    int contender_count;
    struct row {
        const struct workload *workload;
        double seconds[MAX_CONTENDERS]; /* NaN where there is no time */
    } rows[MAX_ROWS];
    int row_count;
};

/* The first contenders, which are always there. */
enum { HEDDLE_OPENMP, HOST_OPENMP, HEDDLE_CUDA, HEDDLE_HIP_32, HEDDLE_HIP_64, HEDDLE_INT, HEDDLE_SIZE_T };

void print_heading(const struct results *results);
void print_times(const struct results *results, const struct row *row);
void print_ratios(const struct results *results);
void draw_chart(const struct results *results, const char *path);

#endif
