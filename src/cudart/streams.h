/* The streams that a program has. */
#ifndef HEDDLE_CUDART_STREAMS_H
#define HEDDLE_CUDART_STREAMS_H

#include "cudart/commands.h"

/* Only one of the two functions is set. */
struct host_call {
    struct work work;
    cudaHostFn_t function;
    cudaStreamCallback_t callback;
    cudaStream_t handle;
    void *argument;
};

/* The stream that a handle stands for in this call, if its device is healthy. */
cudaError_t enter_stream(cudaStream_t handle, struct CUstream_st **stream);

#endif
