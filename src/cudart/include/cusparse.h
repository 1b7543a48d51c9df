/* cuSPARSE: its generic products of a sparse matrix with a dense vector or matrix. */
#ifndef CUSPARSE_H_
#define CUSPARSE_H_
#define CUSPARSEAPI

#include <stdint.h>

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CUSPARSE_VERSION 12500

/* NOLINTBEGIN(cert-int09-c): cuSPARSE sets these numbers */
#define __HEDDLE_SPARSE_STATUSES(X)                                     \
    X(SUCCESS, "success")                                               \
    X(NOT_INITIALIZED, "the handle is not one of cuSPARSE")             \
    X(ALLOC_FAILED, "out of memory")                                    \
    X(INVALID_VALUE, "an argument is not valid")                        \
    X(ARCH_MISMATCH, "the device lacks a feature")                      \
    X(MAPPING_ERROR, "the device's memory cannot be reached")           \
    X(EXECUTION_FAILED, "the device cannot run the call")               \
    X(INTERNAL_ERROR, "an internal error")                              \
    X(MATRIX_TYPE_NOT_SUPPORTED, "the type of matrix is not supported") \
    X(ZERO_PIVOT, "a pivot is zero")                                    \
    X(NOT_SUPPORTED, "the call is not supported in this form")          \
    X(INSUFFICIENT_RESOURCES, "the call needs more than the device has")
#define __HEDDLE_SPARSE_STATUS(name, text) CUSPARSE_STATUS_##name,
typedef enum { __HEDDLE_SPARSE_STATUSES(__HEDDLE_SPARSE_STATUS) } cusparseStatus_t;

typedef enum { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE } cusparsePointerMode_t;
typedef enum {
    CUSPARSE_OPERATION_NON_TRANSPOSE,
    CUSPARSE_OPERATION_TRANSPOSE,
    CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
} cusparseOperation_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum { CUSPARSE_INDEX_32I = 2, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW } cusparseOrder_t;
typedef enum {
    CUSPARSE_SPMV_ALG_DEFAULT,
    CUSPARSE_SPMV_COO_ALG1,
    CUSPARSE_SPMV_CSR_ALG1,
    CUSPARSE_SPMV_CSR_ALG2,
    CUSPARSE_SPMV_COO_ALG2
} cusparseSpMVAlg_t;
typedef enum {
    CUSPARSE_SPMM_ALG_DEFAULT,
    CUSPARSE_SPMM_COO_ALG1,
    CUSPARSE_SPMM_COO_ALG2,
    CUSPARSE_SPMM_COO_ALG3,
    CUSPARSE_SPMM_CSR_ALG1,
    CUSPARSE_SPMM_COO_ALG4,
    CUSPARSE_SPMM_CSR_ALG2,
    CUSPARSE_SPMM_CSR_ALG3 = 12
} cusparseSpMMAlg_t;
typedef enum {
    CUSPARSE_MATRIX_TYPE_GENERAL,
    CUSPARSE_MATRIX_TYPE_SYMMETRIC,
    CUSPARSE_MATRIX_TYPE_HERMITIAN,
    CUSPARSE_MATRIX_TYPE_TRIANGULAR
} cusparseMatrixType_t;
/* NOLINTEND(cert-int09-c) */

typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseMatDescr *cusparseMatDescr_t;
typedef struct cusparseSpMatDescr *cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr *cusparseDnMatDescr_t;
typedef struct cusparseDnVecDescr *cusparseDnVecDescr_t;
typedef const struct cusparseSpMatDescr *cusparseConstSpMatDescr_t;
typedef const struct cusparseDnMatDescr *cusparseConstDnMatDescr_t;
typedef const struct cusparseDnVecDescr *cusparseConstDnVecDescr_t;

#pragma GCC visibility push(default)

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
const char *cusparseGetErrorName(cusparseStatus_t status);
const char *cusparseGetErrorString(cusparseStatus_t status);

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t count,
                                   void *offsets, void *indices, void *values,
                                   cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type);
cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t count,
                                   void *offsets, void *indices, void *values,
                                   cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type);
cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t count,
                                   void *row_indices, void *column_indices, void *values,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                   cudaDataType type);
cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *vector, int64_t length, void *values,
                                     cudaDataType type);
cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t *matrix, int64_t rows, int64_t columns,
                                     int64_t step, void *values, cudaDataType type, cusparseOrder_t order);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t description, void *values);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t description, void *values);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t description, void *values);
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t description);
cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t description);
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t description);

/* Programs still make the description that cuSPARSE's older routines took. */
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *description);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t description);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t description, cusparseMatrixType_t type);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t description, cusparseIndexBase_t base);

#define __HEDDLE_SPMV                                                                                       \
    cusparseHandle_t handle, cusparseOperation_t a_operation, const void *alpha,                            \
        cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t b, const void *beta, cusparseDnVecDescr_t c, \
        cudaDataType type, cusparseSpMVAlg_t algorithm
#define __HEDDLE_SPMM                                                                                  \
    cusparseHandle_t handle, cusparseOperation_t a_operation, cusparseOperation_t b_operation,         \
        const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void *beta, \
        cusparseDnMatDescr_t c, cudaDataType type, cusparseSpMMAlg_t algorithm
cusparseStatus_t cusparseSpMV_bufferSize(__HEDDLE_SPMV, size_t *bytes);
cusparseStatus_t cusparseSpMV_preprocess(__HEDDLE_SPMV, void *buffer);
cusparseStatus_t cusparseSpMV(__HEDDLE_SPMV, void *buffer);
cusparseStatus_t cusparseSpMM_bufferSize(__HEDDLE_SPMM, size_t *bytes);
cusparseStatus_t cusparseSpMM_preprocess(__HEDDLE_SPMM, void *buffer);
cusparseStatus_t cusparseSpMM(__HEDDLE_SPMM, void *buffer);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
