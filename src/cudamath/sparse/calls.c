/* cuSPARSE's calls. */
#include <stdlib.h>
#include <string.h>

#include "cudamath/sparse/product.h"

struct cusparseContext {
    cudaStream_t stream;
    cusparsePointerMode_t pointers;
};

struct cusparseMatDescr {
    cusparseMatrixType_t type;
    cusparseIndexBase_t base;
};

struct cusparseDnVecDescr {
    struct cusparseDnMatDescr column;
};

/* Each handle is a pointer to a copy of its model. */
static cusparseStatus_t create(void *handle, const void *model, size_t bytes, bool is_valid)
{
    if (!handle || !is_valid)
        return CUSPARSE_STATUS_INVALID_VALUE;
    void *made = malloc(bytes);
    if (!made)
        return CUSPARSE_STATUS_ALLOC_FAILED;
    *(void **)handle = memcpy(made, model, bytes);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle)
{
    return create((void *)handle, &(struct cusparseContext){0}, sizeof **handle, true);
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *description)
{
    return create((void *)description, &(struct cusparseMatDescr){0}, sizeof **description, true);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares parameters */
#define DESTROYER(name, type, object)   \
    cusparseStatus_t name(type object)  \
    {                                   \
        free((void *)object);           \
        return CUSPARSE_STATUS_SUCCESS; \
    }
#define SETTER(name, type, object, value_type, value, member) \
    cusparseStatus_t name(type object, value_type value)      \
    {                                                         \
        if (!object)                                          \
            return CUSPARSE_STATUS_INVALID_VALUE;             \
        object->member = value;                               \
        return CUSPARSE_STATUS_SUCCESS;                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DESTROYER(cusparseDestroy, cusparseHandle_t, handle)
DESTROYER(cusparseDestroySpMat, cusparseConstSpMatDescr_t, description)
DESTROYER(cusparseDestroyDnVec, cusparseConstDnVecDescr_t, description)
DESTROYER(cusparseDestroyDnMat, cusparseConstDnMatDescr_t, description)
DESTROYER(cusparseDestroyMatDescr, cusparseMatDescr_t, description)
SETTER(cusparseSetMatType, cusparseMatDescr_t, description, cusparseMatrixType_t, type, type)
SETTER(cusparseSetMatIndexBase, cusparseMatDescr_t, description, cusparseIndexBase_t, base, base)
SETTER(cusparseSetStream, cusparseHandle_t, handle, cudaStream_t, stream, stream)
SETTER(cusparseSetPointerMode, cusparseHandle_t, handle, cusparsePointerMode_t, mode, pointers)
SETTER(cusparseSpMatSetValues, cusparseSpMatDescr_t, description, void *, values, values)
SETTER(cusparseDnVecSetValues, cusparseDnVecDescr_t, description, void *, values, column.values)
SETTER(cusparseDnMatSetValues, cusparseDnMatDescr_t, description, void *, values, values)

#define STATUS_ROW(name, text) {"CUSPARSE_STATUS_" #name, text},
static const char *const statuses[][2] = {__HEDDLE_SPARSE_STATUSES(STATUS_ROW)};

static const char *describe(cusparseStatus_t status, bool in_words)
{
    return (unsigned)status < sizeof statuses / sizeof *statuses ? statuses[status][in_words]
                                                                 : "an unknown status";
}

const char *cusparseGetErrorName(cusparseStatus_t status)
{
    return describe(status, false);
}

const char *cusparseGetErrorString(cusparseStatus_t status)
{
    return describe(status, true);
}

static struct indices indices_at(const void *start, cusparseIndexType_t type)
{
    return (struct indices){start, type == CUSPARSE_INDEX_32I   ? sizeof(int32_t)
                                   : type == CUSPARSE_INDEX_64I ? sizeof(int64_t)
                                                                : 0};
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t count,
                                   void *offsets, void *indices, void *values,
                                   cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type)
{
    struct cusparseSpMatDescr model = {rows,
                                       columns,
                                       count,
                                       base,
                                       indices_at(offsets, offset_type),
                                       indices_at(indices, index_type),
                                       .has_offsets = true,
                                       .values = values,
                                       .type = type};
    return create((void *)matrix, &model, sizeof model,
                  rows >= 0 && columns >= 0 && count >= 0 && model.of_rows.bytes_each &&
                      model.of_columns.bytes_each && (unsigned)base <= CUSPARSE_INDEX_BASE_ONE);
}

cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t count,
                                   void *offsets, void *indices, void *values,
                                   cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type)
{
    int64_t lines = columns, length = rows;
    cusparseStatus_t status = cusparseCreateCsr(matrix, lines, length, count, offsets, indices, values,
                                                offset_type, index_type, base, type);
    if (!status)
        (*matrix)->is_transposed = true;
    return status;
}

cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t count,
                                   void *row_indices, void *column_indices, void *values,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                   cudaDataType type)
{
    cusparseStatus_t status = cusparseCreateCsr(matrix, rows, columns, count, row_indices, column_indices,
                                                values, index_type, index_type, base, type);
    if (!status)
        (*matrix)->has_offsets = false;
    return status;
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *vector, int64_t length, void *values,
                                     cudaDataType type)
{
    struct cusparseDnVecDescr model = {{length, 1, 1, .values = values, .type = type}};
    return create((void *)vector, &model, sizeof model, length >= 0);
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t *matrix, int64_t rows, int64_t columns,
                                     int64_t step, void *values, cudaDataType type, cusparseOrder_t order)
{
    bool has_rows = order == CUSPARSE_ORDER_ROW;
    struct cusparseDnMatDescr model = {
        rows, columns, has_rows ? step : 1, has_rows ? 1 : step, .values = values, .type = type};
    return create((void *)matrix, &model, sizeof model,
                  rows >= 0 && columns >= 0 && step >= (has_rows ? columns : rows));
}

/* There is one algorithm, which needs no buffer. */
cusparseStatus_t cusparseSpMM(__HEDDLE_SPMM, void *buffer)
{
    (void)algorithm, (void)buffer;
    if (!handle)
        return CUSPARSE_STATUS_NOT_INITIALIZED;
    if (!a || !b || !c || !alpha || !beta)
        return CUSPARSE_STATUS_INVALID_VALUE;
    if (!element_bytes(type) || a->type != type || b->type != type || c->type != type)
        return CUSPARSE_STATUS_NOT_SUPPORTED;
    struct product product = {*a, *b, *c, .scalars = {alpha, beta}};
    product.a.is_transposed ^= a_operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
    product.a.is_conjugate = a_operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    if (b_operation != CUSPARSE_OPERATION_NON_TRANSPOSE)
        product.b = (struct cusparseDnMatDescr){b->columns,
                                                b->rows,
                                                b->column_step,
                                                b->row_step,
                                                b_operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
                                                b->values,
                                                type};
    const int64_t sides[] = {a->rows, a->columns};
    if (sides[product.a.is_transposed] != c->rows || sides[!product.a.is_transposed] != product.b.rows ||
        product.b.columns != c->columns || !is_in_cuda_memory(&product))
        return CUSPARSE_STATUS_INVALID_VALUE;
    for (int i = 0; handle->pointers == CUSPARSE_POINTER_MODE_HOST && i < 2; i++) {
        memcpy(product.copies[i], product.scalars[i], element_bytes(type));
        product.scalars[i] = NULL;
    }
    return heddle_cuda_enqueue(handle->stream, run_product, &product, sizeof product, false)
               ? CUSPARSE_STATUS_EXECUTION_FAILED
               : CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMV(__HEDDLE_SPMV, void *buffer)
{
    (void)algorithm;
    return cusparseSpMM(handle, a_operation, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a,
                        b ? &b->column : NULL, beta, c ? &c->column : NULL, type, CUSPARSE_SPMM_ALG_DEFAULT,
                        buffer);
}

#define PREPARATIONS(name, parameters)                                                    \
    cusparseStatus_t name##_bufferSize(parameters, size_t *bytes)                         \
    {                                                                                     \
        if (bytes)                                                                        \
            *bytes = 0;                                                                   \
        return handle && bytes ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE; \
    }                                                                                     \
    cusparseStatus_t name##_preprocess(parameters, void *buffer)                          \
    {                                                                                     \
        return handle ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_NOT_INITIALIZED;        \
    }

#pragma clang diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
PREPARATIONS(cusparseSpMV, __HEDDLE_SPMV)
PREPARATIONS(cusparseSpMM, __HEDDLE_SPMM)
/* NOLINTEND(misc-unused-parameters) */
