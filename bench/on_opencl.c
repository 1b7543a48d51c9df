#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runner.h"

enum { MAX_TEXT = 4096 };

struct opencl_runner {
    struct runner runner;
    const struct job *job;
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffers[MAX_ARGUMENTS];
};

static void require(cl_int status, const char *action)
{
    if (status != CL_SUCCESS)
        fail("the OpenCL driver could not %s: OpenCL error %d.", action, status);
}

/* The loader has been told of one driver only. */
static cl_device_id find_device(cl_platform_id *platform)
{
    cl_device_id device;
    bool exists = clGetPlatformIDs(1, platform, NULL) == CL_SUCCESS &&
                  clGetDeviceIDs(*platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS;
    return exists ? device : NULL;
}

bool name_opencl_driver(char *label, size_t room)
{
    char name[MAX_TEXT], version[MAX_TEXT];
    cl_platform_id platform;
    cl_device_id device = find_device(&platform);
    if (!device)
        return false;
    require(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), "tell its name");
    require(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, NULL), "tell its version");
    const char *known_as = strcmp(name, "Portable Computing Language") == 0 ? "PoCL" : name;
    size_t major = strspn(version, "0123456789");
    snprintf(label, room, "%.*s %.*s", (int)strcspn(known_as, " ("), known_as, (int)major, version);
    return true;
}

static char *read_source(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.cl", WORKLOAD_DIR, name);
    char *source = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&source, &capacity, '\0', file) < 0)
        fail("cannot read %s: %s.", path, strerror(errno));
    fclose(file);
    return source;
}

static cl_kernel build_kernel(cl_context context, cl_device_id device, const char *name,
                              const char *index_type)
{
    char *source = read_source(name);
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, &status);
    free(source);
    require(status, "take a program");

    char options[MAX_TEXT];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -D index_t=%s", index_type);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        char log[MAX_TEXT] = "";
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fail("the OpenCL driver could not build %s.cl.\n%s", name, log);
    }
    cl_kernel kernel = clCreateKernel(program, name, &status);
    require(status, "find the kernel");
    clReleaseProgram(program);
    return kernel;
}

static void set_argument(struct opencl_runner *self, int index)
{
    const struct argument *argument = &self->job->arguments[index];
    size_t bytes = argument->bytes;
    const void *value = argument->kind == SCALAR ? &self->job->values[index] : NULL;
    if (is_buffer(argument)) {
        cl_int status;
        self->buffers[index] = clCreateBuffer(self->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
        require(status, "allocate a buffer");
        bytes = sizeof(cl_mem);
        value = &self->buffers[index];
    }
    require(clSetKernelArg(self->kernel, index, bytes, value), "set an argument");
}

static void copy(struct runner *runner, int argument, enum direction direction)
{
    const struct opencl_runner *self = (struct opencl_runner *)runner;
    cl_mem buffer = self->buffers[argument];
    size_t bytes = self->job->arguments[argument].bytes;
    void *host = self->job->values[argument].pointer;
    require(direction == TO_DEVICE
                ? clEnqueueWriteBuffer(self->queue, buffer, CL_TRUE, 0, bytes, host, 0, NULL, NULL)
                : clEnqueueReadBuffer(self->queue, buffer, CL_TRUE, 0, bytes, host, 0, NULL, NULL),
            "copy a buffer");
}

static void enqueue(const struct opencl_runner *self, const struct job *job)
{
    const size_t local[] = {job->block[0], job->block[1]};
    const size_t global[] = {job->grid[0] * local[0], job->grid[1] * local[1]};
    cl_uint dimensions = global[1] > 1 ? 2 : 1;
    require(clEnqueueNDRangeKernel(self->queue, self->kernel, dimensions, NULL, global, local, 0, NULL, NULL),
            "launch the kernel");
}

static void enqueue_steps(const struct opencl_runner *self, struct job job)
{
    for (int step = 0; step <= job.further_steps; step++) {
        job.adapt_to_step(&job, step);
        for (int i = 0; i < job.argument_count; i++)
            if (job.arguments[i].kind == SCALAR)
                require(clSetKernelArg(self->kernel, i, job.arguments[i].bytes, &job.values[i]),
                        "set an argument");
        enqueue(self, &job);
    }
}

static void launch(struct runner *runner)
{
    const struct opencl_runner *self = (struct opencl_runner *)runner;
    const struct job *job = self->job;
    for (int i = 0; i < job->argument_count; i++)
        if (job->arguments[i].cleared_bytes)
            require(clEnqueueFillBuffer(self->queue, self->buffers[i], &(int){0}, sizeof(int), 0,
                                        job->arguments[i].cleared_bytes, 0, NULL, NULL),
                    "clear a buffer");
    if (job->adapt_to_step)
        enqueue_steps(self, *job);
    else
        enqueue(self, job);
    require(clFinish(self->queue), "finish the kernel");
}

struct runner *open_on_opencl(const struct job *job, const char *kernel, const char *index_type)
{
    struct opencl_runner *self = allocate(sizeof *self);
    *self = (struct opencl_runner){.runner = {copy, launch}, .job = job};
    cl_device_id device = find_device(&(cl_platform_id){NULL});
    cl_int status;
    self->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "make a context");
    self->queue = clCreateCommandQueue(self->context, device, 0, &status);
    require(status, "make a queue");
    self->kernel = build_kernel(self->context, device, kernel, index_type);
    for (int i = 0; i < job->argument_count; i++)
        set_argument(self, i);
    return &self->runner;
}
