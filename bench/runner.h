/* An implementation that holds one job's buffers and runs its kernel. Any failure ends the program. */
#ifndef HEDDLE_BENCH_RUNNER_H
#define HEDDLE_BENCH_RUNNER_H

#include "workload.h"

enum direction { TO_DEVICE, TO_HOST };

struct runner {
    const char *name;
    /* Copies a buffer among the job's arguments. */
    void (*copy)(struct runner *runner, int argument, enum direction direction);
    /* Returns when the kernel has finished. */
    void (*launch)(struct runner *runner);
    void (*close)(struct runner *runner);
};

struct runner *open_on_heddle(const struct job *job, const struct workload *workload);

/* Kernels hold their ids in `index_type`, which can change their speed severalfold. */
struct runner *open_on_pocl(const struct job *job, const char *name, const char *index_type);
void print_pocl_version(void);

#endif
