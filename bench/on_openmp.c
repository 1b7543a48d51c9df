#include <stdlib.h>

#include "runner.h"

struct openmp_runner {
    struct runner runner;
    launcher *launch;
    int device;
    const struct job *original;
    struct job copy; /* whose pointers are the device's */
};

static void copy(struct runner *runner, int argument, enum direction direction)
{
    const struct openmp_runner *self = (struct openmp_runner *)runner;
    void *buffers[] = {[TO_DEVICE] = self->copy.values[argument].pointer,
                       [TO_HOST] = self->original->values[argument].pointer};
    int devices[] = {[TO_DEVICE] = self->device, [TO_HOST] = omp_get_initial_device()};
    size_t bytes = self->original->arguments[argument].bytes;
    if (omp_target_memcpy(buffers[direction], buffers[!direction], bytes, 0, 0, devices[direction],
                          devices[!direction]) != 0)
        fail("argument %d of %s could not be copied.", argument, self->original->name);
}

static void launch(struct runner *runner)
{
    const struct openmp_runner *self = (struct openmp_runner *)runner;
    self->launch(&self->copy);
}

struct runner *open_on_openmp(const struct job *job, launcher *function, int device)
{
    struct openmp_runner *self = allocate(sizeof *self);
    *self = (struct openmp_runner){{copy, launch}, function, device, job, *job};
    for (int i = 0; i < job->argument_count; i++) {
        if (!is_buffer(&job->arguments[i]))
            continue;
        self->copy.values[i].pointer = omp_target_alloc(job->arguments[i].bytes, device);
        if (!self->copy.values[i].pointer)
            fail("there is no memory for argument %d of %s.", i, job->name);
    }
    return &self->runner;
}
