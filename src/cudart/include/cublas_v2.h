/* cuBLAS. Matrices are stored by columns. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_
#define CUBLAS_API_H_

#include <stdint.h>

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#ifdef __cplusplus
#include "cuda_bf16.h"
typedef __half __heddle_blas_half;
extern "C" {
#else
typedef unsigned short __heddle_blas_half;
#endif

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 8
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 120800

/* NOLINTBEGIN(cert-int09-c,bugprone-macro-parentheses): cuBLAS sets the numbers, and the arguments are types
 */
#define __HEDDLE_BLAS_STATUSES(X)                                  \
    X(SUCCESS, 0, "success")                                       \
    X(NOT_INITIALIZED, 1, "the handle is not one of cuBLAS")       \
    X(ALLOC_FAILED, 3, "out of memory")                            \
    X(INVALID_VALUE, 7, "an argument is not valid")                \
    X(ARCH_MISMATCH, 8, "the device lacks a feature")              \
    X(MAPPING_ERROR, 11, "the device's memory cannot be reached")  \
    X(EXECUTION_FAILED, 13, "the device cannot run the call")      \
    X(INTERNAL_ERROR, 14, "an internal error")                     \
    X(NOT_SUPPORTED, 15, "the call is not supported in this form") \
    X(LICENSE_ERROR, 16, "a licence is missing")
#define __HEDDLE_BLAS_STATUS(name, number, text) CUBLAS_STATUS_##name = (number),
typedef enum { __HEDDLE_BLAS_STATUSES(__HEDDLE_BLAS_STATUS) } cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2 } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_ALGO0,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99
} cublasGemmAlgo_t;
typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F,
    CUBLAS_COMPUTE_64F_PEDANTIC,
    CUBLAS_COMPUTE_32I,
    CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32
} cublasComputeType_t;
typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;

#pragma GCC visibility push(default)

/* Each function is also there with _v2 after its name. */
#define __HEDDLE_BLAS(name, ...)      \
    cublasStatus_t name(__VA_ARGS__); \
    cublasStatus_t name##_v2(__VA_ARGS__) __asm__(#name);

/* clang-format off */
__HEDDLE_BLAS(cublasCreate, cublasHandle_t *handle)
__HEDDLE_BLAS(cublasDestroy, cublasHandle_t handle)
__HEDDLE_BLAS(cublasGetVersion, cublasHandle_t handle, int *version)
__HEDDLE_BLAS(cublasSetWorkspace, cublasHandle_t handle, void *memory, size_t bytes)
#define __HEDDLE_BLAS_SETTINGS(X) \
    X(Stream, cudaStream_t, stream) X(PointerMode, cublasPointerMode_t, pointers) \
    X(MathMode, cublasMath_t, math) X(AtomicsMode, cublasAtomicsMode_t, atomics)
#define __HEDDLE_BLAS_SETTING(name, type, member) \
    __HEDDLE_BLAS(cublasSet##name, cublasHandle_t handle, type value) \
    __HEDDLE_BLAS(cublasGet##name, cublasHandle_t handle, type *value)
__HEDDLE_BLAS_SETTINGS(__HEDDLE_BLAS_SETTING)
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

#define __HEDDLE_BLAS_COPIES(way) \
    cublasStatus_t cublas##way##Vector(int n, int bytes, const void *x, int incx, void *y, int incy); \
    cublasStatus_t cublas##way##Matrix(int m, int n, int bytes, const void *a, int lda, void *b, int ldb); \
    cublasStatus_t cublas##way##VectorAsync(int n, int bytes, const void *x, int incx, void *y, int incy, \
                                            cudaStream_t stream); \
    cublasStatus_t cublas##way##MatrixAsync(int m, int n, int bytes, const void *a, int lda, void *b, int ldb, \
                                            cudaStream_t stream);
__HEDDLE_BLAS_COPIES(Set)
__HEDDLE_BLAS_COPIES(Get)

/* Without pivots, no rows are exchanged. Only the `info` of getrs is in the host's memory. */
#define __HEDDLE_BLAS_LU(letter, type) \
    cublasStatus_t cublas##letter##getrfBatched(cublasHandle_t handle, int n, type *const a[], int lda, int *pivots, \
                                                int *infos, int count); \
    cublasStatus_t cublas##letter##getrsBatched(cublasHandle_t handle, cublasOperation_t transa, int n, int columns, \
                                                const type *const a[], int lda, const int *pivots, type *const b[], \
                                                int ldb, int *info, int count); \
    cublasStatus_t cublas##letter##getriBatched(cublasHandle_t handle, int n, const type *const a[], int lda, \
                                                const int *pivots, type *const b[], int ldb, int *infos, int count);
__HEDDLE_BLAS_LU(S, float)
__HEDDLE_BLAS_LU(D, double)
__HEDDLE_BLAS_LU(C, cuComplex)
__HEDDLE_BLAS_LU(Z, cuDoubleComplex)

/* Each routine is also there with _64 after its name, for sizes of type int64_t. */
#define __HEDDLE_ROUTINE(name, suffix, form, ...) __HEDDLE_BLAS(cublas##name##suffix, cublasHandle_t handle, __VA_ARGS__)
#include "heddle/blas_routines.h"
__HEDDLE_ROUTINES(__HEDDLE_ROUTINE, , int)
__HEDDLE_ROUTINES(__HEDDLE_ROUTINE, _64, int64_t)
/* clang-format on */
/* NOLINTEND(cert-int09-c,bugprone-macro-parentheses) */

#pragma GCC visibility pop

#ifdef __cplusplus
}

/* Before CUDA 11, the type of the computation was a cudaDataType. */
static inline cublasComputeType_t __heddle_compute_type(cudaDataType __type)
{
    return __type == CUDA_R_16F                           ? CUBLAS_COMPUTE_16F
           : __type == CUDA_R_32I                         ? CUBLAS_COMPUTE_32I
           : __type == CUDA_R_64F || __type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                          : CUBLAS_COMPUTE_32F;
}

static inline cublasStatus_t cublasGemmEx(cublasHandle_t __handle, cublasOperation_t __transa,
                                          cublasOperation_t __transb, int __m, int __n, int __k,
                                          const void *__alpha, const void *__a, cudaDataType __a_type,
                                          int __lda, const void *__b, cudaDataType __b_type, int __ldb,
                                          const void *__beta, void *__c, cudaDataType __c_type, int __ldc,
                                          cudaDataType __type, cublasGemmAlgo_t __algorithm)
{
    return cublasGemmEx(__handle, __transa, __transb, __m, __n, __k, __alpha, __a, __a_type, __lda, __b,
                        __b_type, __ldb, __beta, __c, __c_type, __ldc, __heddle_compute_type(__type),
                        __algorithm);
}

static inline cublasStatus_t
cublasGemmStridedBatchedEx(cublasHandle_t __handle, cublasOperation_t __transa, cublasOperation_t __transb,
                           int __m, int __n, int __k, const void *__alpha, const void *__a,
                           cudaDataType __a_type, int __lda, long long __a_stride, const void *__b,
                           cudaDataType __b_type, int __ldb, long long __b_stride, const void *__beta,
                           void *__c, cudaDataType __c_type, int __ldc, long long __c_stride, int __count,
                           cudaDataType __type, cublasGemmAlgo_t __algorithm)
{
    return cublasGemmStridedBatchedEx(__handle, __transa, __transb, __m, __n, __k, __alpha, __a, __a_type,
                                      __lda, __a_stride, __b, __b_type, __ldb, __b_stride, __beta, __c,
                                      __c_type, __ldc, __c_stride, __count, __heddle_compute_type(__type),
                                      __algorithm);
}
#endif

#endif
