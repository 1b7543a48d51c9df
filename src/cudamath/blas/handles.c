/* cuBLAS's handles, and its calls that only copy. */
#include <stdlib.h>

#include "cudamath/blas/call.h"

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    *handle = calloc(1, sizeof **handle);
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

/* As documented, it waits for the device. */
cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cudaDeviceSynchronize();
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version)
{
    (void)handle;
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

/* No routine needs one. */
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *memory, size_t bytes)
{
    (void)memory, (void)bytes;
    return handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `value` */
#define SETTING(name, type, member)                                                      \
    cublasStatus_t cublasSet##name(cublasHandle_t handle, type value)                    \
    {                                                                                    \
        if (!handle)                                                                     \
            return CUBLAS_STATUS_NOT_INITIALIZED;                                        \
        handle->member = value;                                                          \
        return CUBLAS_STATUS_SUCCESS;                                                    \
    }                                                                                    \
    cublasStatus_t cublasGet##name(cublasHandle_t handle, type *value)                   \
    {                                                                                    \
        if (!handle || !value)                                                           \
            return handle ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_INITIALIZED; \
        *value = handle->member;                                                         \
        return CUBLAS_STATUS_SUCCESS;                                                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

__HEDDLE_BLAS_SETTINGS(SETTING)

#define NAME_CASE(name, number, text) \
    case number:                      \
        return "CUBLAS_STATUS_" #name;
#define TEXT_CASE(name, number, text) \
    case number:                      \
        return text;

const char *cublasGetStatusName(cublasStatus_t status)
{
    switch (status) {
        __HEDDLE_BLAS_STATUSES(NAME_CASE)
    }
    return "an unknown status";
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    switch (status) {
        __HEDDLE_BLAS_STATUSES(TEXT_CASE)
    }
    return "an unknown status";
}

/* Without a stream it blocks. */
static cublasStatus_t copy_matrix(int m, int n, int bytes, const void *a, int lda, void *b, int ldb,
                                  const cudaStream_t *stream)
{
    if (m < 0 || n < 0 || bytes <= 0 || lda <= 0 || ldb <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    size_t size = (size_t)bytes;
    cudaError_t error =
        stream ? cudaMemcpy2DAsync(b, ldb * size, a, lda * size, m * size, n, cudaMemcpyDefault, *stream)
               : cudaMemcpy2D(b, ldb * size, a, lda * size, m * size, n, cudaMemcpyDefault);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

#define COPIES(way)                                                                                       \
    cublasStatus_t cublas##way##Matrix(int m, int n, int bytes, const void *a, int lda, void *b, int ldb) \
    {                                                                                                     \
        return copy_matrix(m, n, bytes, a, lda, b, ldb, NULL);                                            \
    }                                                                                                     \
    cublasStatus_t cublas##way##MatrixAsync(int m, int n, int bytes, const void *a, int lda, void *b,     \
                                            int ldb, cudaStream_t stream)                                 \
    {                                                                                                     \
        return copy_matrix(m, n, bytes, a, lda, b, ldb, &stream);                                         \
    }                                                                                                     \
    cublasStatus_t cublas##way##Vector(int n, int bytes, const void *x, int incx, void *y, int incy)      \
    {                                                                                                     \
        return copy_matrix(1, n, bytes, x, incx, y, incy, NULL);                                          \
    }                                                                                                     \
    cublasStatus_t cublas##way##VectorAsync(int n, int bytes, const void *x, int incx, void *y, int incy, \
                                            cudaStream_t stream)                                          \
    {                                                                                                     \
        return copy_matrix(1, n, bytes, x, incx, y, incy, &stream);                                       \
    }

COPIES(Set)
COPIES(Get)
