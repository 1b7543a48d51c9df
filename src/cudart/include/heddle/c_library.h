// The parts of the C and C++ libraries that kernels have. The device library defines them.
#ifndef __HEDDLE_C_LIBRARY_H
#define __HEDDLE_C_LIBRARY_H

#include <stddef.h>

#include "../host_defines.h"

// These overload the host's, and have to come first for `using ::malloc` in namespace std to find them.
extern "C" {
__device__ int printf(const char *, ...);
__device__ int __printf_chk(int, const char *, ...);
__device__ void *malloc(size_t) noexcept __attribute__((__malloc__));
__device__ void free(void *) noexcept;
}

// Libraries declare this one again, for both sides.
extern "C" __host__ __device__ void __assert_fail(const char *, const char *, unsigned, const char *) noexcept
    __attribute__((__noreturn__));
#pragma clang force_cuda_host_device begin
#include <assert.h>
#pragma clang force_cuda_host_device end

#define __HEDDLE_BUILT_IN(result, name, parameters, value) \
    __HEDDLE_DEVICE result name parameters                 \
    {                                                      \
        return value;                                      \
    }

// clang-format off
static __HEDDLE_BUILT_IN(void *, memcpy, (void *__to, const void *__from, size_t __n), __builtin_memcpy(__to, __from, __n))
static __HEDDLE_BUILT_IN(void *, memset, (void *__to, int __value, size_t __n), __builtin_memset(__to, __value, __n))
static __HEDDLE_BUILT_IN(long, clock, (), __nvvm_read_ptx_sreg_clock64())
static __HEDDLE_BUILT_IN(int, abs, (int __x), __builtin_elementwise_abs(__x))
static __HEDDLE_BUILT_IN(long, labs, (long __x), __builtin_elementwise_abs(__x))
static __HEDDLE_BUILT_IN(long long, llabs, (long long __x), __builtin_elementwise_abs(__x))
namespace std
{
static __HEDDLE_BUILT_IN(long, abs, (long __x), __builtin_elementwise_abs(__x))
static __HEDDLE_BUILT_IN(long long, abs, (long long __x), __builtin_elementwise_abs(__x))
}
// clang-format on

#include <ctype.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

// <cmath> includes this, whose functions other headers declare again for the host alone.
#ifdef __GLIBCXX__
#include <bits/stl_algobase.h>
#endif

// As with nvcc, there is one `sin` for both sides.
#pragma clang force_cuda_host_device begin
#include <math.h>
#pragma clang force_cuda_host_device end

#endif
