/* Hands each problem to OpenBLAS. */
#include <cblas.h>
#include <stdlib.h>

#include "cudamath/blas/call.h"

/* clang-format off */
/* CBLAS takes a real scalar by value, and a complex one by its address. `form` makes the call. */
#define AS_FLOAT(role) *(const float *)p->at[role]
#define AS_DOUBLE(role) *(const double *)p->at[role]
#define AS_ADDRESS(role) p->at[role]
#define EITHER(form, s, d, c, z) \
    switch (p->call->type) { \
    case CUDA_R_32F: form(cblas_##s, AS_FLOAT, float); break; \
    case CUDA_R_64F: form(cblas_##d, AS_DOUBLE, double); break; \
    case CUDA_C_32F: form(cblas_##c, AS_ADDRESS, float); break; \
    default: form(cblas_##z, AS_ADDRESS, double); \
    }
#define BY_TYPE(form, name) EITHER(form, s##name, d##name, c##name, z##name)
#define ROUTINE(name, body) void run_##name(const struct problem *p) { body }
#define WITH_STEP(role) p->at[role], p->step[role]
#define SHAPE(...) CblasColMajor, __VA_ARGS__
#define TRIANGLE uplo_of(p), transposition(p, p->call->transa), p->call->diag ? CblasUnit : CblasNonUnit
/* clang-format on */

static enum CBLAS_TRANSPOSE transposition(const struct problem *p, cublasOperation_t operation)
{
    return operation == CUBLAS_OP_N                                ? CblasNoTrans
           : operation == CUBLAS_OP_C && is_complex(p->call->type) ? CblasConjTrans
                                                                   : CblasTrans;
}

static enum CBLAS_UPLO uplo_of(const struct problem *p)
{
    return p->call->uplo == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper;
}

static enum CBLAS_SIDE side_of(const struct problem *p)
{
    return p->call->side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight;
}

/* cuBLAS counts from 1, and gives 0 for no elements. */
static void give_index(const struct problem *p, size_t index)
{
    int64_t place = p->n > 0 ? (int64_t)index + 1 : 0;
    if (p->call->operands[RESULT].type == CUDA_R_32I)
        *(int32_t *)p->at[RESULT] = (int32_t)place;
    else
        *(int64_t *)p->at[RESULT] = place;
}

/* clang-format off */
#define INDEX(f, as, real) give_index(p, f(p->n, WITH_STEP(A)))
#define NORM(f, as, real) *(real *)p->at[RESULT] = f(p->n, WITH_STEP(A))
#define AXPY(f, as, real) f(p->n, as(ALPHA), WITH_STEP(A), WITH_STEP(C))
#define SCAL(f, as, real) f(p->n, as(ALPHA), WITH_STEP(C))
#define SCAL_BY_REAL(f, as, real) f(p->n, *(const real *)p->at[ALPHA], WITH_STEP(C))
#define COPY(f, as, real) f(p->n, WITH_STEP(A), WITH_STEP(C))
#define ROT(f, as, real) f(p->n, WITH_STEP(A), WITH_STEP(C), *(const real *)p->at[ALPHA], *(const real *)p->at[BETA])
#define SUM_OF_PRODUCTS(as) as(ALPHA), WITH_STEP(A), WITH_STEP(B), as(BETA), WITH_STEP(C)
#define GEMV(f, as, real) f(SHAPE(transposition(p, p->call->transa), p->m, p->n), SUM_OF_PRODUCTS(as))
#define SYMV(f, as, real) f(SHAPE(uplo_of(p), p->n), SUM_OF_PRODUCTS(as))
#define GER(f, as, real) f(SHAPE(p->m, p->n), as(ALPHA), WITH_STEP(A), WITH_STEP(B), WITH_STEP(C))
#define TRMV(f, as, real) f(SHAPE(TRIANGLE, p->n), WITH_STEP(A), WITH_STEP(C))
#define GEMM(f, as, real) \
    f(SHAPE(transposition(p, p->call->transa), transposition(p, p->call->transb), p->m, p->n, p->k), SUM_OF_PRODUCTS(as))
#define SYMM(f, as, real) f(SHAPE(side_of(p), uplo_of(p), p->m, p->n), SUM_OF_PRODUCTS(as))
#define UPDATE_SHAPE SHAPE(uplo_of(p), p->call->transa ? CblasTrans : CblasNoTrans, p->n, p->k)
#define SYRK(f, as, real) f(UPDATE_SHAPE, as(ALPHA), WITH_STEP(A), as(BETA), WITH_STEP(C))
#define SYR2K(f, as, real) f(UPDATE_SHAPE, SUM_OF_PRODUCTS(as))
#define TRSM(f, as, real) f(SHAPE(side_of(p), TRIANGLE, p->m, p->n), as(ALPHA), WITH_STEP(A), WITH_STEP(C))
#define SCALED_COPY(f, as, real) \
    f(SHAPE(transposition(p, p->call->transa), p->m, p->n), as(ALPHA), WITH_STEP(A), WITH_STEP(C))

/* NOLINTBEGIN(bugprone-branch-clone) */
ROUTINE(amax, EITHER(INDEX, isamax, idamax, icamax, izamax))
ROUTINE(amin, EITHER(INDEX, isamin, idamin, icamin, izamin))
ROUTINE(asum, EITHER(NORM, sasum, dasum, scasum, dzasum))
ROUTINE(nrm2, EITHER(NORM, snrm2, dnrm2, scnrm2, dznrm2))
ROUTINE(axpy, BY_TYPE(AXPY, axpy))
ROUTINE(scal, BY_TYPE(SCAL, scal))
ROUTINE(scal_by_real, EITHER(SCAL_BY_REAL, sscal, dscal, csscal, zdscal))
ROUTINE(copy, BY_TYPE(COPY, copy))
ROUTINE(swap, BY_TYPE(COPY, swap))
ROUTINE(rot, EITHER(ROT, srot, drot, csrot, zdrot))
ROUTINE(gemv, BY_TYPE(GEMV, gemv))
ROUTINE(symv, EITHER(SYMV, ssymv, dsymv, chemv, zhemv))
ROUTINE(ger, if (p->call->conjugates) EITHER(GER, sger, dger, cgerc, zgerc) else EITHER(GER, sger, dger, cgeru, zgeru))
ROUTINE(trmv, BY_TYPE(TRMV, trmv))
ROUTINE(trsv, BY_TYPE(TRMV, trsv))
ROUTINE(gemm, BY_TYPE(GEMM, gemm))
ROUTINE(symm, BY_TYPE(SYMM, symm))
ROUTINE(syrk, BY_TYPE(SYRK, syrk))
ROUTINE(syr2k, BY_TYPE(SYR2K, syr2k))
ROUTINE(trsm, BY_TYPE(TRSM, trsm))
/* NOLINTEND(bugprone-branch-clone) */
/* clang-format on */

void run_dot(const struct problem *p)
{
    bool conjugates = p->call->conjugates;
    /* A GPU sums in a tree, which loses far less than one long sum of floats would. */
    if (p->call->type == CUDA_R_32F)
        *(float *)p->at[RESULT] = (float)cblas_dsdot(p->n, WITH_STEP(A), WITH_STEP(B));
    else if (p->call->type == CUDA_R_64F)
        *(double *)p->at[RESULT] = cblas_ddot(p->n, WITH_STEP(A), WITH_STEP(B));
    else if (p->call->type == CUDA_C_32F)
        (conjugates ? cblas_cdotc_sub : cblas_cdotu_sub)(p->n, WITH_STEP(A), WITH_STEP(B), p->at[RESULT]);
    else
        (conjugates ? cblas_zdotc_sub : cblas_zdotu_sub)(p->n, WITH_STEP(A), WITH_STEP(B), p->at[RESULT]);
}

static void *element_at(const struct problem *p, enum role role, int64_t row, int64_t column)
{
    return (char *)p->at[role] + (row + column * p->step[role]) * (int64_t)bytes_of(p->call->type);
}

static void copy_to_c(const struct problem *p, enum role from)
{
    for (int j = 0; p->at[from] != p->at[C] && j < p->n; j++)
        convert_elements(element_at(p, C, 0, j), p->call->type, element_at(p, from, 0, j), p->call->type,
                         (size_t)p->m);
}

/* cuBLAS's has a result of its own. */
void run_trmm(const struct problem *p)
{
    copy_to_c(p, B);
    BY_TYPE(TRSM, trmm)
}

static void copy_scaled(const struct problem *p)
{
    BY_TYPE(SCALED_COPY, omatcopy)
}

/* A factor times a matrix that may be transposed, without gaps. */
static void *term_of(const struct problem *whole, enum role factor, enum role matrix,
                     cublasOperation_t operation)
{
    struct call call = {.type = whole->call->type, .transa = operation};
    void *term = zeroed_elements((size_t)whole->m * (size_t)whole->n, call.type);
    if (!is_zero(whole->at[factor], call.type) && whole->m && whole->n)
        copy_scaled(
            &(struct problem){&call, operation ? whole->n : whole->m, operation ? whole->m : whole->n,
                              .at = {[ALPHA] = whole->at[factor], [A] = whole->at[matrix], [C] = term},
                              .step = {[A] = whole->step[matrix], [C] = whole->m}});
    return term;
}

/* C may be A or B. */
void run_geam(const struct problem *p)
{
    struct problem sum = *p;
    struct call in_reals = {.type = real_part_of(p->call->type)};
    double one;
    convert_elements(&one, in_reals.type, &(double){1}, CUDA_R_64F, 1);
    sum.at[A] = term_of(p, ALPHA, A, p->call->transa);
    sum.at[B] = term_of(p, BETA, B, p->call->transb);
    sum.step[A] = sum.step[B] = p->m;
    for (int j = 0; j < p->n; j++)
        run_axpy(&(struct problem){
            &in_reals, .n = p->m << is_complex(p->call->type),
            .at = {[ALPHA] = &one, [A] = element_at(&sum, A, 0, j), [C] = element_at(&sum, B, 0, j)},
            .step = {[A] = 1, [C] = 1}});
    copy_to_c(&sum, B);
    free(sum.at[A]);
    free(sum.at[B]);
}

void run_dgmm(const struct problem *p)
{
    bool scales_rows = p->call->side == CUBLAS_SIDE_LEFT;
    int lines = scales_rows ? p->m : p->n;
    copy_to_c(p, A);
    for (int i = 0; i < lines; i++)
        run_scal(&(struct problem){p->call, .n = scales_rows ? p->n : p->m,
                                   .at = {[ALPHA] = element_at(p, B, 0, p->step[B] < 0 ? i + 1 - lines : i),
                                          [C] = element_at(p, C, scales_rows ? i : 0, scales_rows ? 0 : i)},
                                   .step = {[C] = scales_rows ? p->step[C] : 1}});
}
