// What CUDA source has without including anything: the built-in variables and the device's functions.
#ifndef __HEDDLE_DEVICE_H
#define __HEDDLE_DEVICE_H

#include "../vector_types.h"

// The kernel compiler turns each use into a read of a register.
extern "C" {
extern const __device__ uint3 threadIdx __asm__("heddle.builtin.tid"), blockIdx
    __asm__("heddle.builtin.ctaid");
extern const __device__ dim3 blockDim __asm__("heddle.builtin.ntid"), gridDim
    __asm__("heddle.builtin.nctaid");
}
#ifdef __HEDDLE_HIP
static constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE__;
#else
static constexpr int warpSize = 32;
#endif

// nvcc gives the host a stand-in for a device lambda, which libraries ask about. Here the host has the lambda
// itself.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// The first has to precede every header of the C library.
#include "c_library.h"

#include "atomics.h"
#include "intrinsics.h"
#include "math.h"
#include "packed_integers.h"
#include "warp.h"

// The plugin then sees each function as it is declared, and ends this at the end of the file.
#if __has_attribute(heddle_function)
#pragma clang attribute heddle.push(__attribute__((heddle_function)), apply_to = function)
#endif

#endif
