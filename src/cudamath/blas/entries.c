/* cuBLAS's routines. Each form says what a routine's operands are, in terms of the parameters in its row. */
#include <sys/param.h>

#include "cudamath/blas/call.h"

static struct operand matrix(const void *start, cudaDataType type, enum use use, int64_t rows,
                             int64_t columns, int64_t step, bool is_transposed, int64_t stride)
{
    return (struct operand){
        start,           type, use, is_transposed ? columns : rows, is_transposed ? rows : columns, step,
        .stride = stride};
}

static struct operand vector(const void *start, cudaDataType type, enum use use, int64_t length, int64_t step,
                             int64_t stride)
{
    return (struct operand){start, type, use, 1, length, step, .is_vector = true, .stride = stride};
}

/* The type of the scalars. Halves are summed as floats, and integers as doubles, in which they are exact. */
static cudaDataType scalar_type(cublasComputeType_t type, cudaDataType result)
{
    switch (type) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        return CUDA_R_16F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        return CUDA_R_32I;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return is_complex(result) ? CUDA_C_64F : CUDA_R_64F;
    default:
        return is_complex(result) ? CUDA_C_32F : CUDA_R_32F;
    }
}

static cudaDataType computed_as(cudaDataType type)
{
    return type == CUDA_R_32I ? CUDA_R_64F : is_complex(type) || type == CUDA_R_64F ? type : CUDA_R_32F;
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): they are pieces of an initializer */
#define ONE_BATCH .is_batch = false
#define LISTED_BATCH .is_batch = true, .is_listed = true, .count = count
#define STRIDED_BATCH .is_batch = true, .count = count
#define ONE_STRIDE(name) 0
#define LISTED_STRIDE(name) 0
#define STRIDED_STRIDE(name) name##_stride

#define SCALAR(role, name, type) .operands[role] = vector(name, type, READ, 1, 1, 0)
#define SCALARS(type) SCALAR(ALPHA, alpha, type), SCALAR(BETA, beta, type)
#define GIVES(type) .operands[RESULT] = vector(result, type, WRITTEN, 1, 1, 0)
#define VECTOR(role, name, type, use, length, batch) \
    .operands[role] = vector((const void *)name, type, use, length, ld##name, batch##_STRIDE(name))
#define MATRIX(role, name, type, use, rows, columns, turned, batch) \
    .operands[role] = matrix((const void *)name, type, use, rows, columns, ld##name, turned, batch##_STRIDE(name))
#define RUNS(name, code) .routine = run_##name, .type = computed_as(code)
#define TRIANGLE .uplo = uplo, .transa = transa, .diag = diag
#define ORDER (side == CUBLAS_SIDE_LEFT ? m : n)

/* The routines on vectors take a length below 1 for none, and some do so for such a step. */
#define LENGTH MAX(n, 0)
#define FORWARD(name) (ld##name > 0 ? LENGTH : 0)
#define INDEX(code, name) RUNS(name, code), .n = FORWARD(a), VECTOR(A, a, code, READ, FORWARD(a), ONE), \
    GIVES(sizeof *result == sizeof(int32_t) ? CUDA_R_32I : CUDA_R_64I), .keeps_result_type = true
#define NORM(code, name) RUNS(name, code), .n = FORWARD(a), VECTOR(A, a, code, READ, FORWARD(a), ONE), \
    GIVES(real_part_of(code)), .keeps_result_type = true
#define SCAL(code, name) RUNS(name, code), .n = FORWARD(c), VECTOR(C, c, code, UPDATED, FORWARD(c), ONE), \
    SCALAR(ALPHA, alpha, sizeof *alpha == sizeof *c ? code : real_part_of(code))
#define PAIR(name, code, a_use, c_use) RUNS(name, code), .n = LENGTH, VECTOR(A, a, code, a_use, LENGTH, ONE), \
    VECTOR(C, c, code, c_use, LENGTH, ONE)
#define AXPY(code, unused) PAIR(axpy, code, READ, UPDATED), SCALAR(ALPHA, alpha, code)
#define COPY(code, unused) PAIR(copy, code, READ, WRITTEN)
#define SWAP(code, unused) PAIR(swap, code, UPDATED, UPDATED)
#define ROT(code, unused) PAIR(rot, code, UPDATED, UPDATED), SCALARS(code)
#define DOT_OF(code, a_type, b_type, result_type) RUNS(dot, code), .n = LENGTH, \
    VECTOR(A, a, a_type, READ, LENGTH, ONE), VECTOR(B, b, b_type, READ, LENGTH, ONE), GIVES(result_type)
#define DOT(code, is_conjugate) DOT_OF(code, code, code, code), .conjugates = is_conjugate
#define DOT_EX(code, unused) DOT_OF(code, a_type, b_type, result_type)

#define GEMV(code, batch) RUNS(gemv, code), batch##_BATCH, .transa = transa, .m = m, .n = n, SCALARS(code), \
    MATRIX(A, a, code, READ_IF_ALPHA, m, n, false, batch), VECTOR(B, b, code, READ_IF_ALPHA, transa ? m : n, batch), \
    VECTOR(C, c, code, UPDATED_IF_BETA, transa ? n : m, batch), .needs_steps = true
#define SYMV(code, unused) RUNS(symv, code), .uplo = uplo, .n = n, SCALARS(code), .needs_steps = true, \
    MATRIX(A, a, code, READ, n, n, false, ONE), VECTOR(B, b, code, READ, n, ONE), \
    VECTOR(C, c, code, UPDATED_IF_BETA, n, ONE)
#define GER(code, is_conjugate) RUNS(ger, code), .conjugates = is_conjugate, .m = m, .n = n, .needs_steps = true, \
    SCALAR(ALPHA, alpha, code), VECTOR(A, a, code, READ, m, ONE), VECTOR(B, b, code, READ, n, ONE), \
    MATRIX(C, c, code, UPDATED, m, n, false, ONE)
#define TRMV(code, name) RUNS(name, code), TRIANGLE, .n = n, .needs_steps = true, \
    MATRIX(A, a, code, READ, n, n, false, ONE), VECTOR(C, c, code, UPDATED, n, ONE)

#define GEMM_OF(code, a_type, b_type, c_type, batch) RUNS(gemm, code), batch##_BATCH, .transa = transa, \
    .transb = transb, .m = m, .n = n, .k = k, SCALARS(code), MATRIX(A, a, a_type, READ_IF_ALPHA, m, k, transa, batch), \
    MATRIX(B, b, b_type, READ_IF_ALPHA, k, n, transb, batch), MATRIX(C, c, c_type, UPDATED_IF_BETA, m, n, false, batch)
#define GEMM(code, batch) GEMM_OF(code, code, code, code, batch)
#define GEMM_EX(compute, batch) GEMM_OF(scalar_type(compute, c_type), a_type, b_type, c_type, batch)
#define SYMM(code, unused) RUNS(symm, code), .side = side, .uplo = uplo, .m = m, .n = n, SCALARS(code), \
    MATRIX(A, a, code, READ, ORDER, ORDER, false, ONE), MATRIX(B, b, code, READ, m, n, false, ONE), \
    MATRIX(C, c, code, UPDATED_IF_BETA, m, n, false, ONE)
/* The other triangle of C stays as it is. */
#define RANK_UPDATE(name, code) RUNS(name, code), .uplo = uplo, .transa = transa, .n = n, .k = k, SCALARS(code), \
    MATRIX(A, a, code, READ, n, k, transa, ONE), MATRIX(C, c, code, UPDATED, n, n, false, ONE)
#define SYRK(code, unused) RANK_UPDATE(syrk, code)
#define SYR2K(code, unused) RANK_UPDATE(syr2k, code), MATRIX(B, b, code, READ, n, k, transa, ONE)
#define TRIANGULAR(name, code, c_use, batch) RUNS(name, code), batch##_BATCH, TRIANGLE, .side = side, .m = m, .n = n, \
    SCALAR(ALPHA, alpha, code), MATRIX(A, a, code, READ, ORDER, ORDER, false, batch), \
    MATRIX(C, c, code, c_use, m, n, false, batch)
#define TRSM(code, batch) TRIANGULAR(trsm, code, UPDATED, batch)
#define TRMM(code, unused) TRIANGULAR(trmm, code, WRITTEN, ONE), MATRIX(B, b, code, READ, m, n, false, ONE)
#define GEAM(code, unused) RUNS(geam, code), .transa = transa, .transb = transb, .m = m, .n = n, SCALARS(code), \
    MATRIX(A, a, code, READ_IF_ALPHA, m, n, transa, ONE), MATRIX(B, b, code, READ_IF_BETA, m, n, transb, ONE), \
    MATRIX(C, c, code, WRITTEN, m, n, false, ONE)
#define DGMM(code, unused) RUNS(dgmm, code), .side = side, .m = m, .n = n, MATRIX(A, a, code, READ, m, n, false, ONE), \
    VECTOR(B, b, code, READ, ORDER, ONE), MATRIX(C, c, code, WRITTEN, m, n, false, ONE)

#define FIELDS(form, code, more) form(code, more)
#define DEFINE(name, suffix, fields, ...) \
    cublasStatus_t cublas##name##suffix(cublasHandle_t handle, __VA_ARGS__) \
    { \
        return enqueue_call(handle, (struct call){FIELDS fields}); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* There is one algorithm. */
#pragma clang diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter,misc-redundant-expression) */
__HEDDLE_ROUTINES(DEFINE, , int)
__HEDDLE_ROUTINES(DEFINE, _64, int64_t)
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter,misc-redundant-expression) */
/* clang-format on */
