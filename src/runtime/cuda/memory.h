/* A GPU's memory, as struct device_operations describes it. */
#ifndef HEDDLE_RUNTIME_CUDA_MEMORY_H
#define HEDDLE_RUNTIME_CUDA_MEMORY_H

#include "runtime/cuda/gpu.h"

/* Gives the device its heap, once it has been described. */
void gpu_open_heap(struct heddle_device *device);

/* The host and all GPUs have one address space, so either end may be anywhere. */
bool gpu_copy(struct heddle_device *device, void *destination, const void *source, size_t bytes,
              struct heddle_error *error);

#endif
