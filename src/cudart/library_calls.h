/* How CUDA's libraries put their work into a stream. */
#ifndef HEDDLE_CUDART_LIBRARY_CALLS_H
#define HEDDLE_CUDART_LIBRARY_CALLS_H

#include "cudart/include/cuda_runtime_api.h"
#include "runtime/runtime.h"

typedef void heddle_library_function(const void *data, struct heddle_device *device);

/* The function gets a copy of the data, each time that a graph replays it. */
HEDDLE_EXPORT cudaError_t heddle_cuda_enqueue(cudaStream_t stream, heddle_library_function *function,
                                              const void *data, size_t bytes, bool waits);

/* Tells the checker of memory that a library is about to read, or has written. */
HEDDLE_EXPORT void heddle_cuda_note(struct heddle_device *device, const void *start, size_t bytes,
                                    bool is_written);

/* Whether all of it lies in one allocation that kernels can reach. */
HEDDLE_EXPORT bool heddle_cuda_holds(const void *start, size_t bytes);

#endif
