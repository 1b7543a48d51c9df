/* A call of cuBLAS, as it waits in a stream. OpenBLAS does the arithmetic. */
#ifndef HEDDLE_CUDAMATH_BLAS_CALL_H
#define HEDDLE_CUDAMATH_BLAS_CALL_H

#include "cudamath/blas/elements.h"
#include "cudart/include/cublas_v2.h"

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointers;
    cublasMath_t math;
    cublasAtomicsMode_t atomics;
};

enum use { UNUSED, READ, WRITTEN, UPDATED, UPDATED_IF_BETA, READ_IF_ALPHA, READ_IF_BETA };
enum role { ALPHA, BETA, A, B, C, RESULT, ROLES };

/* A vector is one row, whose `step` may be 0 or negative. A scalar is one element. */
struct operand {
    const void *start;
    cudaDataType type;
    enum use use;
    int64_t rows, columns, step;
    bool is_vector;
    int64_t stride; /* from one problem of a batch to the next */
};

struct problem;

struct call {
    void (*routine)(const struct problem *problem);
    cudaDataType type; /* that OpenBLAS computes in */
    int64_t m, n, k;
    cublasOperation_t transa, transb;
    cublasSideMode_t side;
    cublasFillMode_t uplo;
    cublasDiagType_t diag;
    bool conjugates;
    bool needs_steps;       /* that of a vector may not be 0 */
    bool keeps_result_type; /* the result is a norm or an index, and so needs no conversion */
    struct operand operands[ROLES];

    bool is_batch, is_listed; /* listed: A, B and C are arrays of pointers */
    int64_t count;

    bool has_host_scalars;
    double scalars[2][2];
};

/* One of a batch, with its operands in the call's type. */
struct problem {
    const struct call *call;
    int m, n, k;
    void *at[ROLES];
    int step[ROLES];
};

cublasStatus_t enqueue_call(cublasHandle_t handle, struct call call);

/* routines.c */
typedef void routine(const struct problem *problem);
routine run_amax, run_amin, run_asum, run_nrm2, run_axpy, run_scal, run_scal_by_real, run_copy, run_swap,
    run_rot, run_dot, run_gemv, run_symv, run_ger, run_trmv, run_trsv, run_gemm, run_symm, run_syrk,
    run_syr2k, run_trmm, run_trsm, run_geam, run_dgmm;

#endif
