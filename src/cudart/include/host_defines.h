/* CUDA's qualifiers. Outside CUDA source they mean nothing. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* Tools that read the source, such as clangd, do not have Heddle's plugin. */
#if __has_attribute(heddle_shared)
#define __shared__ __attribute__((heddle_shared))
#define __managed__ __attribute__((heddle_managed))
#else
#define __shared__ __attribute__((shared))
#define __managed__ __attribute__((device))
#endif
#else
#define __host__
#define __device__
#define __global__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __shared__
#define __managed__
#endif

#define __forceinline__ __inline__ __attribute__((__always_inline__))
#define __inline_hint__
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((__aligned__(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB

/* For the functions of these headers. Without debug information, what they do is charged to the caller's
 * line. */
#ifdef __clang__
#define __HEDDLE_INLINE __inline__ __attribute__((__always_inline__, __nodebug__))
#else
#define __HEDDLE_INLINE __inline__
#endif
#define __HEDDLE_DEVICE __device__ __HEDDLE_INLINE
#ifdef __cplusplus
#define __HEDDLE_BOTH __host__ __device__ __HEDDLE_INLINE
#else
#define __HEDDLE_BOTH static __HEDDLE_INLINE
#endif
/* For a function that programs have long defined for themselves. Theirs then wins, as this one is a template.
 */
#define __HEDDLE_REPLACEABLE template <int = 0> __HEDDLE_DEVICE

#endif
