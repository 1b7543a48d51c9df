/* cuBLAS's batches of LU factorizations, and the solutions and inverses from them, by OpenBLAS's LAPACK. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cudamath/blas/call.h"
#include "cudart/library_calls.h"

/* Debian's OpenBLAS has no header for these. */
typedef void getrf(const int *m, const int *n, void *a, const int *lda, int *pivots, int *info);
typedef void getrs(const char *transa, const int *n, const int *columns, const void *a, const int *lda,
                   const int *pivots, void *b, const int *ldb, int *info, size_t transa_length);
getrf sgetrf_, dgetrf_, cgetrf_, zgetrf_;
getrs sgetrs_, dgetrs_, cgetrs_, zgetrs_;

struct matrices {
    void *const *list;
    int columns, step;
};

struct batch {
    cudaDataType type;
    getrf *factor;
    getrs *solve;
    void (*task)(const struct batch *batch, int index, struct heddle_device *device);
    cublasOperation_t transa;
    int n, count;
    struct matrices a, b;
    int *pivots, *infos; /* either may be null */
};

static char *entry(const struct batch *batch, struct matrices matrices, int index, int row, int column)
{
    return (char *)matrices.list[index] +
           ((size_t)column * (size_t)matrices.step + (size_t)row) * bytes_of(batch->type);
}

static void note_matrix(const struct batch *batch, struct matrices matrices, int index,
                        struct heddle_device *device, bool is_written)
{
    for (int j = 0; j < matrices.columns; j++)
        heddle_cuda_note(device, entry(batch, matrices, index, 0, j),
                         (size_t)batch->n * bytes_of(batch->type), is_written);
}

/* Counted from 1, or 0 if there is none. */
static int first_zero_on_diagonal(const struct batch *batch, int index)
{
    for (int i = 0; i < batch->n; i++)
        if (is_zero(entry(batch, batch->a, index, i, i), batch->type))
            return i + 1;
    return 0;
}

static void give_info(const struct batch *batch, int index, struct heddle_device *device)
{
    if (!batch->infos)
        return;
    batch->infos[index] = first_zero_on_diagonal(batch, index);
    heddle_cuda_note(device, &batch->infos[index], sizeof(int), true);
}

static void set_real(void *element, cudaDataType type, double value)
{
    memset(element, 0, bytes_of(type));
    convert_elements(element, real_part_of(type), &value, CUDA_R_64F, 1);
}

/* LAPACK has no such routine. Each step divides a column by its diagonal, and takes it out of the rest. */
static void factor_without_pivots(const struct batch *batch, int index)
{
    const struct call call = {.type = batch->type, .side = CUBLAS_SIDE_RIGHT};
    const int step = batch->a.step;
    double one[2], minus_one[2];
    set_real(one, batch->type, 1);
    set_real(minus_one, batch->type, -1);
    for (int i = 0, rest = batch->n - 1; rest > 0; i++, rest--) {
        char *diagonal = entry(batch, batch->a, index, i, i),
             *below = entry(batch, batch->a, index, i + 1, i);
        if (is_zero(diagonal, batch->type))
            return;
        run_trsm(&(struct problem){&call, rest, 1, .at = {[ALPHA] = one, [A] = diagonal, [C] = below},
                                   .step = {[A] = step, [C] = step}});
        run_ger(&(struct problem){&call, rest, rest,
                                  .at = {[ALPHA] = minus_one,
                                         [A] = below,
                                         [B] = entry(batch, batch->a, index, i, i + 1),
                                         [C] = entry(batch, batch->a, index, i + 1, i + 1)},
                                  .step = {[A] = 1, [B] = step, [C] = step}});
    }
}

static void factor(const struct batch *batch, int index, struct heddle_device *device)
{
    note_matrix(batch, batch->a, index, device, false);
    if (batch->pivots) {
        int *pivots = batch->pivots + (size_t)index * (size_t)batch->n;
        batch->factor(&batch->n, &batch->n, batch->a.list[index], &batch->a.step, pivots, &(int){0});
        heddle_cuda_note(device, pivots, (size_t)batch->n * sizeof *pivots, true);
    } else {
        factor_without_pivots(batch, index);
    }
    note_matrix(batch, batch->a, index, device, true);
    give_info(batch, index, device);
}

static void substitute(const struct batch *batch, int index, struct heddle_device *device)
{
    const int *given = batch->pivots ? batch->pivots + (size_t)index * (size_t)batch->n : NULL;
    int *pivots = zeroed_elements((size_t)batch->n, CUDA_R_32I);
    if (given)
        heddle_cuda_note(device, given, (size_t)batch->n * sizeof *given, false);
    /* One that getrf did not give must not lead outside the matrix. */
    for (int i = 0; i < batch->n; i++)
        pivots[i] = given ? MAX(1, MIN(given[i], batch->n)) : i + 1;
    note_matrix(batch, batch->a, index, device, false);
    batch->solve(&"NTC"[is_complex(batch->type) ? batch->transa : !!batch->transa], &batch->n,
                 &batch->b.columns, batch->a.list[index], &batch->a.step, pivots, batch->b.list[index],
                 &batch->b.step, &(int){0}, 1);
    note_matrix(batch, batch->b, index, device, true);
    free(pivots);
}

static void solve(const struct batch *batch, int index, struct heddle_device *device)
{
    note_matrix(batch, batch->b, index, device, false);
    substitute(batch, index, device);
}

static void invert(const struct batch *batch, int index, struct heddle_device *device)
{
    for (int j = 0; j < batch->n; j++) {
        memset(entry(batch, batch->b, index, 0, j), 0, (size_t)batch->n * bytes_of(batch->type));
        set_real(entry(batch, batch->b, index, j, j), batch->type, 1);
    }
    substitute(batch, index, device);
    give_info(batch, index, device);
}

static void run_batch(const void *data, struct heddle_device *device)
{
    const struct batch *batch = data;
    for (int index = 0; index < batch->count; index++)
        batch->task(batch, index, device);
}

static cublasStatus_t enqueue_batch(cublasHandle_t handle, struct batch batch)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    bool has_b = batch.task != factor;
    if (batch.n < 0 || batch.count < 0 || batch.a.step < batch.n || (unsigned)batch.transa > CUBLAS_OP_C ||
        (has_b && (batch.b.columns < 0 || batch.b.step < batch.n)))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!batch.n || !batch.count)
        return CUBLAS_STATUS_SUCCESS;
    size_t count = (size_t)batch.count;
    bool is_there =
        heddle_cuda_holds(batch.a.list, count * sizeof(void *)) &&
        (!has_b || heddle_cuda_holds(batch.b.list, count * sizeof(void *))) &&
        (!batch.pivots || heddle_cuda_holds(batch.pivots, count * (size_t)batch.n * sizeof(int))) &&
        (!batch.infos || heddle_cuda_holds(batch.infos, count * sizeof(int)));
    return is_there && !heddle_cuda_enqueue(handle->stream, run_batch, &batch, sizeof batch, false)
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_EXECUTION_FAILED;
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): they are types and pieces of an initializer */
#define BATCH(small, code, job) code, small##getrf_, small##getrs_, job, .n = n, .count = count, \
    .a = {(void *const *)a, n, lda}, .pivots = (int *)pivots
#define DEFINE(letter, small, type, code) \
    cublasStatus_t cublas##letter##getrfBatched(cublasHandle_t handle, int n, type *const a[], int lda, int *pivots, \
                                                int *infos, int count) \
    { \
        return enqueue_batch(handle, (struct batch){BATCH(small, code, factor), .infos = infos}); \
    } \
    cublasStatus_t cublas##letter##getrsBatched(cublasHandle_t handle, cublasOperation_t transa, int n, int columns, \
                                                const type *const a[], int lda, const int *pivots, type *const b[], \
                                                int ldb, int *info, int count) \
    { \
        if (info) \
            *info = n < 0 ? -2 : columns < 0 ? -3 : lda < n ? -5 : ldb < n ? -8 : 0; \
        return enqueue_batch(handle, (struct batch){BATCH(small, code, solve), .transa = transa, \
                                                    .b = {(void *const *)b, columns, ldb}}); \
    } \
    cublasStatus_t cublas##letter##getriBatched(cublasHandle_t handle, int n, const type *const a[], int lda, \
                                                const int *pivots, type *const b[], int ldb, int *infos, int count) \
    { \
        return enqueue_batch(handle, (struct batch){BATCH(small, code, invert), .b = {(void *const *)b, n, ldb}, \
                                                    .infos = infos}); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE(S, s, float, CUDA_R_32F)
DEFINE(D, d, double, CUDA_R_64F)
DEFINE(C, c, cuComplex, CUDA_C_32F)
DEFINE(Z, z, cuDoubleComplex, CUDA_C_64F)
/* clang-format on */
