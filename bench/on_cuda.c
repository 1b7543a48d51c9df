/* Runs a job's kernel of workloads/kernels.cu. */
#include "cudart/include/cuda_runtime_api.h"
#include "runner.h"

struct cuda_runner {
    struct runner runner;
    const struct job *job;
    const void *kernel;
    union value values[MAX_ARGUMENTS]; /* with the device's pointers */
    void *arguments[MAX_ARGUMENTS];
    size_t shared_bytes;
};

static void require(cudaError_t error)
{
    if (error)
        fail("CUDA gives %s.", cudaGetErrorName(error));
}

static void copy(struct runner *runner, int argument, enum direction direction)
{
    const struct cuda_runner *self = (struct cuda_runner *)runner;
    void *host = self->job->values[argument].pointer, *device = self->values[argument].pointer;
    require(cudaMemcpy(direction == TO_HOST ? host : device, direction == TO_HOST ? device : host,
                       self->job->arguments[argument].bytes, cudaMemcpyDefault));
}

static void launch(struct runner *runner)
{
    struct cuda_runner *self = (struct cuda_runner *)runner;
    const int *grid = self->job->grid, *block = self->job->block;
    require(cudaLaunchKernel(self->kernel, (dim3){grid[0], grid[1], 1}, (dim3){block[0], block[1], 1},
                             self->arguments, self->shared_bytes, NULL));
    require(cudaDeviceSynchronize());
}

struct runner *open_on_cuda(const struct job *job, const void *kernel)
{
    struct cuda_runner *self = allocate(sizeof *self);
    *self = (struct cuda_runner){{copy, launch}, job, .kernel = kernel};
    for (int i = 0, passed = 0; i < job->argument_count; i++) {
        self->values[i] = job->values[i];
        if (is_buffer(&job->arguments[i]))
            require(cudaMalloc(&self->values[i].pointer, job->arguments[i].bytes));
        if (job->arguments[i].kind == SHARED)
            self->shared_bytes = job->arguments[i].bytes;
        else
            self->arguments[passed++] = &self->values[i];
    }
    return &self->runner;
}
