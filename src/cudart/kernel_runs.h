/* A kernel with its shape and its arguments, as they were at the call. */
#ifndef HEDDLE_CUDART_KERNEL_RUNS_H
#define HEDDLE_CUDART_KERNEL_RUNS_H

#include "cudart/functions.h"
#include "cudart/work.h"

struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    bool is_cooperative;
};

/* Checks the launch and compiles the kernel. The work then owns the caller's reference to the image. */
cudaError_t prepare_launch(const struct configuration *asked, const void *stub, struct function *function,
                           struct image *image, struct device *device, void **arguments, struct work **work);

#endif
