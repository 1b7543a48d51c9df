/* One GPU, and a thread's turn at it. */
#ifndef HEDDLE_RUNTIME_CUDA_GPU_H
#define HEDDLE_RUNTIME_CUDA_GPU_H

#include <pthread.h>

#include "abi/gpu.h"
#include "runtime/cuda/driver.h"
#include "runtime/device.h"

/* A stream, with what its launches need. A host thread has one to itself for an operation or a batch, and
 * leaves it idle. So the operations of different threads overlap, and each sees all that have ended before
 * it. */
struct stream {
    cuda_stream handle;
    /* Each is null until a launch needs it. */
    void *scratch;
    struct heddle_gpu_failure *failure;
    struct heddle_gpu_output *output;
    bool is_busy;                            /* it has been given work since it was last waited for */
    const struct heddle_kernel_info *kernel; /* that is part of that work, or null */
    struct stream *next;                     /* among the idle ones */
};

struct gpu {
    struct heddle_device device;
    struct heap heap;
    int handle; /* the driver's */
    uint32_t resident_threads;
    uint32_t block_registers;
    bool rounds_teams;
    char name[256];
    char isa[sizeof "sm_4294967295"];

    pthread_mutex_t lock; /* for the rest */
    cuda_context context; /* null until the GPU is first used */
    struct stream *idle_streams;
};

static inline struct gpu *gpu_of(struct heddle_device *device)
{
    return (struct gpu *)device;
}

/* Makes the GPU's context the thread's, until gpu_leave brings back whichever the program had there. */
struct stream *gpu_enter(struct gpu *gpu, struct heddle_error *error);
void gpu_leave(struct gpu *gpu, struct stream *stream);

/* Waits for the stream's work. If that has a kernel, the error goes on from "kernel at LOCATION ". */
bool gpu_wait(struct gpu *gpu, struct stream *stream, struct heddle_error *error);

/* After giving the stream work: waits, unless the thread is in a batch. */
bool gpu_conclude(struct gpu *gpu, struct stream *stream, struct heddle_error *error);

void gpu_begin_batch(struct heddle_device *device);
bool gpu_wait_for_batch(struct heddle_device *device, struct heddle_error *error);
void gpu_end_batch(struct heddle_device *device);

/* For an entered GPU. It lowers no limit, as the program may use the context too. */
cuda_result gpu_raise_limit(unsigned limit, size_t bytes);

#endif
