/* A workload is two files in workloads/: NAME.cl has a kernel in OpenCL C, and NAME.c has the same kernel in
 * ompx, with its data and its check. Both are written as for a GPU, and neither is tuned for a CPU. */
#ifndef HEDDLE_BENCH_WORKLOAD_H
#define HEDDLE_BENCH_WORKLOAD_H

#include <math.h>
#include <omp.h>
#include <ompx.h>

#include "job.h"

struct workload {
    const char *name;
    void (*prepare)(struct job *job);
    /* Runs the ompx kernel, on a job whose pointers are the device's. */
    void (*launch)(const struct job *job);
    bool (*check)(const struct job *job); /* null if there is no output */
};

#define FOR_EACH_WORKLOAD(X)                                                                                \
    X(sgemm)                                                                                                \
    X(reduce)                                                                                               \
    X(scan)                                                                                                 \
    X(bitonic) X(histogram) X(transpose) X(stencil) X(triad) X(spmv) X(nbody) X(blackscholes) X(mandelbrot) \
        X(launch)

#define DECLARE_WORKLOAD(name) extern const struct workload name##_workload;
FOR_EACH_WORKLOAD(DECLARE_WORKLOAD)

/* The directive that launches a kernel in the job's shape. As in OpenCL, the kernel is compiled without
 * knowing that shape. */
#define KERNEL(job)                                                  \
    target teams ompx_bare num_teams((job)->grid[0], (job)->grid[1]) \
        thread_limit((job)->block[0], (job)->block[1])

static inline int global_id_x(void)
{
    return ompx_block_id_x() * ompx_block_dim_x() + ompx_thread_id_x();
}

static inline int global_id_y(void)
{
    return ompx_block_id_y() * ompx_block_dim_y() + ompx_thread_id_y();
}

#endif
