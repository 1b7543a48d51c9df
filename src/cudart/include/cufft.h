/* cuFFT. No transform is normalized. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CUFFT_VERSION 11300
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef enum cufftResult_t {
    CUFFT_SUCCESS,
    CUFFT_INVALID_PLAN,
    CUFFT_ALLOC_FAILED,
    CUFFT_INVALID_TYPE,
    CUFFT_INVALID_VALUE,
    CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED,
    CUFFT_SETUP_FAILED,
    CUFFT_INVALID_SIZE,
    CUFFT_UNALIGNED_DATA,
    CUFFT_INCOMPLETE_PARAMETER_LIST,
    CUFFT_INVALID_DEVICE,
    CUFFT_PARSE_ERROR,
    CUFFT_NO_WORKSPACE,
    CUFFT_NOT_IMPLEMENTED,
    CUFFT_LICENSE_ERROR,
    CUFFT_NOT_SUPPORTED,
    CUFFT_MISSING_DEPENDENCY,
    CUFFT_NVRTC_FAILURE,
    CUFFT_NVJITLINK_FAILURE,
    CUFFT_NVSHMEM_FAILURE
} cufftResult,
    cufftResult_t;

typedef enum cufftType_t {
    CUFFT_C2C = 0x29,
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_Z2Z = 0x69,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c
} cufftType,
    cufftType_t;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#pragma GCC visibility push(default)

cufftResult cufftGetVersion(int *version);
cufftResult cufftCreate(cufftHandle *handle);
cufftResult cufftDestroy(cufftHandle handle);
cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream);
cufftResult cufftGetSize(cufftHandle handle, size_t *work_bytes);
cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates);
cufftResult cufftSetWorkArea(cufftHandle handle, void *area);

/* Each kind of plan has a call that makes a handle too, and one that takes a handle from cufftCreate. */
#define __HEDDLE_FFT_PLAN(kind, ...)                               \
    cufftResult cufftPlan##kind(cufftHandle *handle, __VA_ARGS__); \
    cufftResult cufftMakePlan##kind(cufftHandle handle, __VA_ARGS__, size_t *work_bytes)
__HEDDLE_FFT_PLAN(1d, int nx, cufftType type, int batch);
__HEDDLE_FFT_PLAN(2d, int nx, int ny, cufftType type);
__HEDDLE_FFT_PLAN(3d, int nx, int ny, int nz, cufftType type);
__HEDDLE_FFT_PLAN(Many, int rank, const int *n, const int *in_sizes, int in_step, int in_distance,
                  const int *out_sizes, int out_step, int out_distance, cufftType type, int batch);

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, const long long *n, const long long *in_sizes,
                                long long in_step, long long in_distance, const long long *out_sizes,
                                long long out_step, long long out_distance, cufftType type, long long batch,
                                size_t *work_bytes);

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *in, cufftComplex *out, int direction);
cufftResult cufftExecR2C(cufftHandle handle, cufftReal *in, cufftComplex *out);
cufftResult cufftExecC2R(cufftHandle handle, cufftComplex *in, cufftReal *out);
cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleComplex *out, int direction);
cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal *in, cufftDoubleComplex *out);
cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleReal *out);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
