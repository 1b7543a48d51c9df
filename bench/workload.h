/* A workload is a kernel for Heddle's OpenMP device, with its data and its check, in workloads/. It has a
 * twin: the same kernel in OpenCL C, or the same loop for the host. None is tuned for a CPU. */
#ifndef HEDDLE_BENCH_WORKLOAD_H
#define HEDDLE_BENCH_WORKLOAD_H

#include <math.h>
#include <omp.h>
#include <ompx.h>

#include "job.h"

/* Takes a job whose pointers are those of the place where it runs. */
typedef void launcher(const struct job *job);

struct workload {
    const char *name;
    void (*prepare)(struct job *job);
    launcher *launch;                     /* null for one that is only in OpenCL C */
    bool (*check)(const struct job *job); /* null if there is no output */
    const char *opencl_twin;              /* a kernel, in a file of its name */
    launcher *host_twin;
};

/* clang-format off */
#define FOR_EACH_WORKLOAD(X) \
    X(sgemm) X(reduce) X(scan) X(lookback) X(bitonic) X(histogram) X(transpose) X(stencil) X(triad) X(spmv) \
    X(nbody) X(blackscholes) X(mandelbrot) X(gemm) X(kepler) X(sharpen) X(q4_matvec) X(aes) X(neighbours) \
    X(deposit) X(raycast) X(fft) X(attention) X(align) X(lookback4) X(launch) X(team_reduce) X(loop_triad) X(loop_dot) X(loop_jacobi) \
    X(loop_math) X(empty_loop) X(empty_target)
/* clang-format on */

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
