#include "cudamath/sparse/product.h"

#include <heddle/parallel.h>
#include <sys/param.h>

#include "base/error.h"

enum { TERMS_FOR_A_THREAD = 1 << 14, PARTS = 5 };

size_t element_bytes(cudaDataType type)
{
    return type == CUDA_R_32F                         ? sizeof(float)
           : type == CUDA_R_64F || type == CUDA_C_32F ? sizeof(double)
           : type == CUDA_C_64F                       ? 2 * sizeof(double)
                                                      : 0;
}

struct part {
    const void *start;
    size_t bytes;
};

static struct part span_of(const struct cusparseDnMatDescr *matrix)
{
    int64_t last = (matrix->rows - 1) * matrix->row_step + (matrix->columns - 1) * matrix->column_step;
    return (struct part){matrix->values, matrix->rows && matrix->columns
                                             ? (size_t)(last + 1) * element_bytes(matrix->type)
                                             : 0};
}

/* The last is C. */
static struct part part_of(const struct product *product, int index)
{
    const struct cusparseSpMatDescr *a = &product->a;
    size_t count = (size_t)a->count;
    const struct part parts[PARTS] = {
        {a->of_rows.start, (a->has_offsets && count ? (size_t)a->rows + 1 : count) * a->of_rows.bytes_each},
        {a->of_columns.start, count * a->of_columns.bytes_each},
        {a->values, count * element_bytes(a->type)},
        span_of(&product->b),
        span_of(&product->c)};
    return parts[index];
}

bool is_in_cuda_memory(const struct product *product)
{
    for (int i = 0; i < PARTS; i++)
        if (part_of(product, i).bytes &&
            !heddle_cuda_holds(part_of(product, i).start, part_of(product, i).bytes))
            return false;
    return true;
}

static int64_t index_at(const struct cusparseSpMatDescr *a, struct indices indices, int64_t i, int64_t limit)
{
    int64_t index = (indices.bytes_each == sizeof(int32_t) ? ((const int32_t *)indices.start)[i]
                                                           : ((const int64_t *)indices.start)[i]) -
                    a->base;
    if (index < 0 || index >= limit)
        heddle_die("a sparse matrix has the index %lld, which lies outside it.", (long long)index + a->base);
    return index;
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define AT(T, matrix, row, column) ((T *)(matrix).values)[(row) * (matrix).row_step + (column) * (matrix).column_step]
#define AS_IT_IS(x) (x)
/* A share scales its rows of C. With several shares A has offsets and is not transposed, so it adds only to those.
 * Without offsets, each value counts as a line. */
#define MULTIPLY(name, T, conjugate) \
    static void name(void *data, int share, int shares) \
    { \
        const struct product p = *(const struct product *)data; \
        const T alpha = *(const T *)(p.scalars[0] ? p.scalars[0] : p.copies[0]); \
        const T beta = *(const T *)(p.scalars[1] ? p.scalars[1] : p.copies[1]); \
        for (int64_t row = p.c.rows * share / shares; row < p.c.rows * (share + 1) / shares; row++) \
            for (int64_t j = 0; j < p.c.columns; j++) \
                AT(T, p.c, row, j) = beta == 0 ? 0 : beta * AT(T, p.c, row, j); \
        const int64_t lines = p.a.has_offsets && p.a.count ? p.a.rows : p.a.count; \
        for (int64_t line = lines * share / shares; line < lines * (share + 1) / shares; line++) { \
            const int64_t row = p.a.has_offsets ? line : index_at(&p.a, p.a.of_rows, line, p.a.rows); \
            const int64_t first = p.a.has_offsets ? index_at(&p.a, p.a.of_rows, line, p.a.count + 1) : line; \
            const int64_t end = p.a.has_offsets ? index_at(&p.a, p.a.of_rows, line + 1, p.a.count + 1) : line + 1; \
            for (int64_t i = first; i < end; i++) { \
                const int64_t column = index_at(&p.a, p.a.of_columns, i, p.a.columns); \
                const int64_t to = p.a.is_transposed ? column : row, from = p.a.is_transposed ? row : column; \
                const T value = ((const T *)p.a.values)[i], factor = alpha * (p.a.is_conjugate ? conjugate(value) : value); \
                for (int64_t j = 0; j < p.c.columns; j++) \
                    AT(T, p.c, to, j) += factor * (p.b.is_conjugate ? conjugate(AT(T, p.b, from, j)) : AT(T, p.b, from, j)); \
            } \
        } \
    }

/* NOLINTBEGIN(bugprone-branch-clone,misc-redundant-expression): a real is its own conjugate */
MULTIPLY(multiply_floats, float, AS_IT_IS)
MULTIPLY(multiply_doubles, double, AS_IT_IS)
MULTIPLY(multiply_complex_floats, _Complex float, __builtin_conjf)
MULTIPLY(multiply_complex_doubles, _Complex double, __builtin_conj)
/* NOLINTEND(bugprone-branch-clone,misc-redundant-expression) */
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

void run_product(const void *data, struct heddle_device *device)
{
    const struct product *product = data;
    const struct cusparseSpMatDescr *a = &product->a;
    int64_t shares =
        a->has_offsets && !a->is_transposed ? a->count * product->c.columns / TERMS_FOR_A_THREAD + 1 : 1;
    for (int i = 0; i < PARTS; i++)
        heddle_cuda_note(device, part_of(product, i).start, part_of(product, i).bytes, false);
    heddle_parallel((int)MIN(shares, heddle_max_threads()),
                    a->type == CUDA_R_32F   ? multiply_floats
                    : a->type == CUDA_R_64F ? multiply_doubles
                    : a->type == CUDA_C_32F ? multiply_complex_floats
                                            : multiply_complex_doubles,
                    (void *)product);
    heddle_cuda_note(device, product->c.values, span_of(&product->c).bytes, true);
}
