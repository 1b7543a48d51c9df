/* C = alpha * A * B + beta * C for a sparse A. A vector is a matrix of one column. */
#ifndef HEDDLE_CUDAMATH_SPARSE_PRODUCT_H
#define HEDDLE_CUDAMATH_SPARSE_PRODUCT_H

#include "cudart/include/cusparse.h"
#include "cudart/library_calls.h"

struct indices {
    const void *start;
    size_t bytes_each;
};

/* A matrix by columns is kept as its transposed one by rows. */
struct cusparseSpMatDescr {
    int64_t rows, columns, count, base;
    struct indices of_rows, of_columns;
    bool has_offsets; /* `of_rows` says where each row starts, and not which row each value is in */
    bool is_transposed, is_conjugate;
    void *values;
    cudaDataType type;
};

struct cusparseDnMatDescr {
    int64_t rows, columns, row_step, column_step;
    bool is_conjugate;
    void *values;
    cudaDataType type;
};

struct product {
    struct cusparseSpMatDescr a;
    struct cusparseDnMatDescr b, c;
    const void *scalars[2]; /* alpha and beta; null if they are in the copies */
    double copies[2][2];
};

/* 0 for a type that Heddle's cuSPARSE lacks. */
size_t element_bytes(cudaDataType type);
bool is_in_cuda_memory(const struct product *product);
heddle_library_function run_product;

#endif
