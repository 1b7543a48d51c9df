/* The streams that a program has. */
#ifndef HEDDLE_CUDART_STREAMS_H
#define HEDDLE_CUDART_STREAMS_H

#include "cudart/commands.h"

/* The stream that a handle stands for in this call, if its device is healthy. */
cudaError_t enter_stream(cudaStream_t handle, struct CUstream_st **stream);

#endif
