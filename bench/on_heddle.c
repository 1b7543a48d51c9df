#include <stdlib.h>

#include "runner.h"

struct heddle_runner {
    struct runner runner;
    const struct workload *workload;
    const struct job *on_host;
    struct job on_device;
};

static void copy(struct runner *runner, int argument, enum direction direction)
{
    const struct heddle_runner *self = (struct heddle_runner *)runner;
    void *buffers[] = {[TO_DEVICE] = self->on_device.values[argument].pointer,
                       [TO_HOST] = self->on_host->values[argument].pointer};
    int devices[] = {[TO_DEVICE] = omp_get_default_device(), [TO_HOST] = omp_get_initial_device()};
    size_t bytes = self->on_host->arguments[argument].bytes;
    if (omp_target_memcpy(buffers[direction], buffers[!direction], bytes, 0, 0, devices[direction],
                          devices[!direction]) != 0)
        fail("Heddle could not copy argument %d of %s.", argument, self->on_host->name);
}

static void launch(struct runner *runner)
{
    const struct heddle_runner *self = (struct heddle_runner *)runner;
    self->workload->launch(&self->on_device);
}

static void close_runner(struct runner *runner)
{
    struct heddle_runner *self = (struct heddle_runner *)runner;
    for (int i = 0; i < self->on_device.argument_count; i++)
        if (is_buffer(&self->on_device.arguments[i]))
            omp_target_free(self->on_device.values[i].pointer, omp_get_default_device());
    free(self);
}

struct runner *open_on_heddle(const struct job *job, const struct workload *workload)
{
    struct heddle_runner *self = allocate(sizeof *self);
    *self = (struct heddle_runner){{"Heddle", copy, launch, close_runner}, workload, job, *job};
    for (int i = 0; i < job->argument_count; i++) {
        if (!is_buffer(&job->arguments[i]))
            continue;
        self->on_device.values[i].pointer =
            omp_target_alloc(job->arguments[i].bytes, omp_get_default_device());
        if (!self->on_device.values[i].pointer)
            fail("Heddle has no memory for argument %d of %s.", i, job->name);
    }
    return &self->runner;
}
