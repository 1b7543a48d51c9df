// HIP source gets this file before its first line. As with ROCm, it has the qualifiers and the math, and no
// more.
#ifndef __HEDDLE_HIP_PRELUDE_H
#define __HEDDLE_HIP_PRELUDE_H

#include "../../heddle-hip/heddle/c_library.h"

#include <algorithm>

#include "../../heddle-hip/heddle/math.h"

// This tells the kernel compiler the language and the size of a wavefront.
#if __AMDGCN_WAVEFRONT_SIZE__ == 64
extern "C" __device__ inline __attribute__((__used__)) void __heddle_wavefront_of_64() {}
#else
extern "C" __device__ inline __attribute__((__used__)) void __heddle_wavefront_of_32() {}
#endif

// And this tells the runtime, before the program's constructors can ask.
#ifdef __HEDDLE_HIP_ARCHITECTURE
extern "C" __attribute__((__visibility__("default"))) void __heddle_hip_set_architecture(const char *, int);

static __attribute__((__constructor__(101))) void __heddle_hip_announce()
{
    __heddle_hip_set_architecture(__HEDDLE_HIP_ARCHITECTURE, __AMDGCN_WAVEFRONT_SIZE__);
}
#endif

// Ported programs say `namespace cub = hipcub`.
#define CUB_WRAPPED_NAMESPACE __heddle_cub

// Thrust, CUB and libcu++ are NVIDIA's. The plugin shows these macros to their headers, and to no others.
#pragma heddle_cuda_view begin
#include "../../heddle-hip/cuda_names.h"
#define __CUDA__ 1
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 8
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDA_ARCH_LIST__ 800
#ifdef __HIP_DEVICE_COMPILE__
#define __CUDA_ARCH__ 800
#endif
#define warpSize __heddle_nvidia_lanes
#define __activemask __heddle_nvidia::__activemask
#define __syncwarp __heddle_nvidia::__syncwarp
#define __ballot_sync __heddle_nvidia::__ballot_sync
#define __any_sync __heddle_nvidia::__any_sync
#define __all_sync __heddle_nvidia::__all_sync
#define __shfl_sync __heddle_nvidia::__shfl_sync
#define __shfl_up_sync __heddle_nvidia::__shfl_up_sync
#define __shfl_down_sync __heddle_nvidia::__shfl_down_sync
#define __shfl_xor_sync __heddle_nvidia::__shfl_xor_sync
#define __match_any_sync __heddle_nvidia::__match_any_sync
#define __reduce_add_sync __heddle_nvidia::__reduce_add_sync
#define __reduce_min_sync __heddle_nvidia::__reduce_min_sync
#define __reduce_max_sync __heddle_nvidia::__reduce_max_sync
#pragma heddle_cuda_view end

#endif
