/* An implementation that holds one job's buffers and runs its kernel. It lasts as long as its process, which
 * any failure ends. */
#ifndef HEDDLE_BENCH_RUNNER_H
#define HEDDLE_BENCH_RUNNER_H

#include "workload.h"

enum direction { TO_DEVICE, TO_HOST };

struct runner {
    /* Copies a buffer among the job's arguments. */
    void (*copy)(struct runner *runner, int argument, enum direction direction);
    /* Returns when the kernel has finished. */
    void (*launch)(struct runner *runner);
};

/* The device may be the host. */
struct runner *open_on_openmp(const struct job *job, launcher *function, int device);

/* Null if the workload has no kernel in CUDA. The other two have it as HIP, with wavefronts of 32 and 64. */
const void *find_cuda_twin(const char *name);
const void *find_gfx1100_twin(const char *name);
const void *find_gfx942_twin(const char *name);
struct runner *open_on_cuda(const struct job *job, const void *kernel);

/* Kernels hold their ids in `index_type`, which can change their speed severalfold. */
struct runner *open_on_opencl(const struct job *job, const char *kernel, const char *index_type);
/* Such as "PoCL 3". False if the driver has no CPU device. */
bool name_opencl_driver(char *label, size_t room);

#endif
