/* The list of cuBLAS's routines, from which they are both declared and defined.
 *
 * A row is X(name, suffix, (form, type, more), parameters). T is the type of the elements, R its real part,
 * and N the type of sizes. The form and what follows it are only for the definitions. */
#ifndef __HEDDLE_BLAS_ROUTINES_H
#define __HEDDLE_BLAS_ROUTINES_H

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define __HEDDLE_GEMM_START(T, N) cublasOperation_t transa, cublasOperation_t transb, N m, N n, N k, const T *alpha
#define __HEDDLE_GEMMS(X, end, N, L, T, code) \
    X(L##gemm, end, (GEMM, code, ONE), __HEDDLE_GEMM_START(T, N), const T *a, N lda, const T *b, N ldb, const T *beta, \
      T *c, N ldc) \
    X(L##gemmBatched, end, (GEMM, code, LISTED), __HEDDLE_GEMM_START(T, N), const T *const *a, N lda, \
      const T *const *b, N ldb, const T *beta, T *const *c, N ldc, N count) \
    X(L##gemmStridedBatched, end, (GEMM, code, STRIDED), __HEDDLE_GEMM_START(T, N), const T *a, N lda, \
      long long a_stride, const T *b, N ldb, long long b_stride, const T *beta, T *c, N ldc, long long c_stride, N count)
#define __HEDDLE_TRIANGLE cublasFillMode_t uplo, cublasOperation_t transa, cublasDiagType_t diag

#define __HEDDLE_OF_EACH_TYPE(X, end, N, L, l, RL, T, R, code) \
    X(I##l##amax, end, (INDEX, code, amax), N n, const T *a, N lda, N *result) \
    X(I##l##amin, end, (INDEX, code, amin), N n, const T *a, N lda, N *result) \
    X(RL##asum, end, (NORM, code, asum), N n, const T *a, N lda, R *result) \
    X(RL##nrm2, end, (NORM, code, nrm2), N n, const T *a, N lda, R *result) \
    X(L##axpy, end, (AXPY, code, ), N n, const T *alpha, const T *a, N lda, T *c, N ldc) \
    X(L##scal, end, (SCAL, code, scal), N n, const T *alpha, T *c, N ldc) \
    X(L##copy, end, (COPY, code, ), N n, const T *a, N lda, T *c, N ldc) \
    X(L##swap, end, (SWAP, code, ), N n, T *a, N lda, T *c, N ldc) \
    X(L##gemv, end, (GEMV, code, ONE), cublasOperation_t transa, N m, N n, const T *alpha, const T *a, N lda, const T *b, \
      N ldb, const T *beta, T *c, N ldc) \
    X(L##gemvBatched, end, (GEMV, code, LISTED), cublasOperation_t transa, N m, N n, const T *alpha, const T *const *a, \
      N lda, const T *const *b, N ldb, const T *beta, T *const *c, N ldc, N count) \
    X(L##gemvStridedBatched, end, (GEMV, code, STRIDED), cublasOperation_t transa, N m, N n, const T *alpha, const T *a, \
      N lda, long long a_stride, const T *b, N ldb, long long b_stride, const T *beta, T *c, N ldc, \
      long long c_stride, N count) \
    X(L##trmv, end, (TRMV, code, trmv), __HEDDLE_TRIANGLE, N n, const T *a, N lda, T *c, N ldc) \
    X(L##trsv, end, (TRMV, code, trsv), __HEDDLE_TRIANGLE, N n, const T *a, N lda, T *c, N ldc) \
    __HEDDLE_GEMMS(X, end, N, L, T, code) \
    X(L##symm, end, (SYMM, code, ), cublasSideMode_t side, cublasFillMode_t uplo, N m, N n, const T *alpha, const T *a, \
      N lda, const T *b, N ldb, const T *beta, T *c, N ldc) \
    X(L##syrk, end, (SYRK, code, ), cublasFillMode_t uplo, cublasOperation_t transa, N n, N k, const T *alpha, \
      const T *a, N lda, const T *beta, T *c, N ldc) \
    X(L##syr2k, end, (SYR2K, code, ), cublasFillMode_t uplo, cublasOperation_t transa, N n, N k, const T *alpha, \
      const T *a, N lda, const T *b, N ldb, const T *beta, T *c, N ldc) \
    X(L##trmm, end, (TRMM, code, ), cublasSideMode_t side, __HEDDLE_TRIANGLE, N m, N n, const T *alpha, const T *a, \
      N lda, const T *b, N ldb, T *c, N ldc) \
    X(L##trsm, end, (TRSM, code, ONE), cublasSideMode_t side, __HEDDLE_TRIANGLE, N m, N n, const T *alpha, const T *a, \
      N lda, T *c, N ldc) \
    X(L##trsmBatched, end, (TRSM, code, LISTED), cublasSideMode_t side, __HEDDLE_TRIANGLE, N m, N n, const T *alpha, \
      const T *const *a, N lda, T *const *c, N ldc, N count) \
    X(L##geam, end, (GEAM, code, ), cublasOperation_t transa, cublasOperation_t transb, N m, N n, const T *alpha, \
      const T *a, N lda, const T *beta, const T *b, N ldb, T *c, N ldc) \
    X(L##dgmm, end, (DGMM, code, ), cublasSideMode_t side, N m, N n, const T *a, N lda, const T *b, N ldb, T *c, N ldc)

#define __HEDDLE_PRODUCTS(X, end, N, L, T, code, ending, conjugates) \
    X(L##dot##ending, end, (DOT, code, conjugates), N n, const T *a, N lda, const T *b, N ldb, T *result) \
    X(L##ger##ending, end, (GER, code, conjugates), N m, N n, const T *alpha, const T *a, N lda, const T *b, N ldb, T *c, N ldc)
#define __HEDDLE_SYMV(X, end, N, name, T, code) \
    X(name, end, (SYMV, code, ), cublasFillMode_t uplo, N n, const T *alpha, const T *a, N lda, const T *b, N ldb, \
      const T *beta, T *c, N ldc)
#define __HEDDLE_OF_REALS(X, end, N, L, l, T, code) \
    __HEDDLE_OF_EACH_TYPE(X, end, N, L, l, L, T, T, code) \
    __HEDDLE_PRODUCTS(X, end, N, L, T, code, , 0) \
    __HEDDLE_SYMV(X, end, N, L##symv, T, code) \
    X(L##rot, end, (ROT, code, ), N n, T *a, N lda, T *c, N ldc, const T *alpha, const T *beta)
#define __HEDDLE_OF_COMPLEXES(X, end, N, L, l, RL, r, T, R, code) \
    __HEDDLE_OF_EACH_TYPE(X, end, N, L, l, RL, T, R, code) \
    __HEDDLE_PRODUCTS(X, end, N, L, T, code, u, 0) \
    __HEDDLE_PRODUCTS(X, end, N, L, T, code, c, 1) \
    __HEDDLE_SYMV(X, end, N, L##hemv, T, code) \
    X(L##r##scal, end, (SCAL, code, scal_by_real), N n, const R *alpha, T *c, N ldc)

#define __HEDDLE_TYPED_AS(name, N) cudaDataType name##_type, N ld##name
#define __HEDDLE_ROUTINES(X, end, N) \
    __HEDDLE_OF_REALS(X, end, N, S, s, float, CUDA_R_32F) \
    __HEDDLE_OF_REALS(X, end, N, D, d, double, CUDA_R_64F) \
    __HEDDLE_OF_COMPLEXES(X, end, N, C, c, Sc, s, cuComplex, float, CUDA_C_32F) \
    __HEDDLE_OF_COMPLEXES(X, end, N, Z, z, Dz, d, cuDoubleComplex, double, CUDA_C_64F) \
    __HEDDLE_GEMMS(X, end, N, H, __heddle_blas_half, CUDA_R_16F) \
    X(SgemmEx, end, (GEMM_EX, CUBLAS_COMPUTE_32F, ONE), __HEDDLE_GEMM_START(float, N), const void *a, \
      __HEDDLE_TYPED_AS(a, N), const void *b, __HEDDLE_TYPED_AS(b, N), const float *beta, void *c, __HEDDLE_TYPED_AS(c, N)) \
    X(GemmEx, end, (GEMM_EX, type, ONE), __HEDDLE_GEMM_START(void, N), const void *a, __HEDDLE_TYPED_AS(a, N), \
      const void *b, __HEDDLE_TYPED_AS(b, N), const void *beta, void *c, __HEDDLE_TYPED_AS(c, N), \
      cublasComputeType_t type, cublasGemmAlgo_t algorithm) \
    X(GemmBatchedEx, end, (GEMM_EX, type, LISTED), __HEDDLE_GEMM_START(void, N), const void *const *a, \
      __HEDDLE_TYPED_AS(a, N), const void *const *b, __HEDDLE_TYPED_AS(b, N), const void *beta, void *const *c, \
      __HEDDLE_TYPED_AS(c, N), N count, cublasComputeType_t type, cublasGemmAlgo_t algorithm) \
    X(GemmStridedBatchedEx, end, (GEMM_EX, type, STRIDED), __HEDDLE_GEMM_START(void, N), const void *a, \
      __HEDDLE_TYPED_AS(a, N), long long a_stride, const void *b, __HEDDLE_TYPED_AS(b, N), long long b_stride, \
      const void *beta, void *c, __HEDDLE_TYPED_AS(c, N), long long c_stride, N count, cublasComputeType_t type, \
      cublasGemmAlgo_t algorithm) \
    X(DotEx, end, (DOT_EX, type, ), N n, const void *a, __HEDDLE_TYPED_AS(a, N), const void *b, __HEDDLE_TYPED_AS(b, N), \
      void *result, cudaDataType result_type, cudaDataType type)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
