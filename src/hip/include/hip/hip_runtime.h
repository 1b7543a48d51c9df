/* All of HIP that needs no header of its own. */
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "hip_runtime_api.h"

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#ifdef __HIP__
#include <cstdint>
#include <limits>

#include "heddle/amdgcn.h"
#include "heddle/device_functions.h"

#define __HEDDLE_LAUNCH(kernel, grid, block, shared, stream, ...)     \
    do {                                                              \
        kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__); \
    } while (0)
#define hipLaunchKernelGGL(kernel, ...) __HEDDLE_LAUNCH((kernel), __VA_ARGS__)

/* clang's stub for a kernel calls this. */
extern "C" __attribute__((__visibility__("default"))) hipError_t cudaLaunchKernel(const void *, dim3, dim3,
                                                                                  void **, size_t,
                                                                                  hipStream_t);

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

static constexpr int __heddle_nvidia_lanes = __heddle::nvidia_warp::size;

namespace __heddle_nvidia
{
typedef __heddle::nvidia_warp __heddle_warp;
#include "../heddle-hip/heddle/warp_functions.h"
} // namespace __heddle_nvidia
#endif

#endif
