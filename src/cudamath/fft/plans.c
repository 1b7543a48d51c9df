/* cuFFT's calls. A plan only remembers sizes and layouts. */
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <utlist.h>

#include "cudamath/fft/transform.h"
#include "cudart/include/cufftXt.h"

struct plan {
    cufftHandle handle;
    cudaStream_t stream;
    cufftType type; /* 0 until it is made */
    struct transform transform;
    bool has_own_layout;
    struct plan *next;
};

static struct plan *plans;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

cufftResult cufftCreate(cufftHandle *handle)
{
    static cufftHandle last_handle;
    if (!handle)
        return CUFFT_INVALID_VALUE;
    struct plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return CUFFT_ALLOC_FAILED;
    pthread_mutex_lock(&lock);
    *handle = plan->handle = ++last_handle;
    LL_PREPEND(plans, plan);
    pthread_mutex_unlock(&lock);
    return CUFFT_SUCCESS;
}

static struct plan *find_plan(cufftHandle handle, bool withdraws)
{
    pthread_mutex_lock(&lock);
    struct plan **link = &plans;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    struct plan *plan = *link;
    if (plan && withdraws)
        *link = plan->next;
    pthread_mutex_unlock(&lock);
    return plan;
}

cufftResult cufftDestroy(cufftHandle handle)
{
    struct plan *plan = find_plan(handle, true);
    cufftResult result = plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
    free(plan);
    return result;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
    struct plan *plan = find_plan(handle, false);
    if (plan)
        plan->stream = stream;
    return plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

/* No plan needs a work area. */
cufftResult cufftGetSize(cufftHandle handle, size_t *work_bytes)
{
    if (work_bytes)
        *work_bytes = 0;
    return find_plan(handle, false) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates)
{
    (void)allocates;
    return cufftGetSize(handle, NULL);
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *area)
{
    (void)area;
    return cufftGetSize(handle, NULL);
}

cufftResult cufftGetVersion(int *version)
{
    if (version)
        *version = CUFFT_VERSION;
    return version ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

static void lay_out(struct array *array, const size_t sizes[RANK], size_t step)
{
    for (int axis = RANK; axis-- > 0; step *= sizes[axis])
        array->steps[axis] = step;
    array->distance = step;
}

static bool widen(int rank, const int *given, size_t sizes[RANK])
{
    bool are_positive = true;
    for (int axis = 0; axis < RANK; axis++) {
        int size = axis < RANK - rank ? 1 : given[axis - (RANK - rank)];
        are_positive &= size > 0;
        sizes[axis] = (size_t)size;
    }
    return are_positive;
}

static bool take_layout(struct array *array, int rank, const int *given, int step, int distance)
{
    size_t sizes[RANK];
    widen(rank, given, sizes);
    lay_out(array, sizes, (size_t)step);
    array->distance = (size_t)distance;
    /* The first size has no effect. */
    return step > 0 && distance >= 0 && (rank == 1 || widen(rank - 1, given + 1, sizes));
}

cufftResult cufftMakePlanMany(cufftHandle handle, int rank, const int *n, const int *in_sizes, int in_step,
                              int in_distance, const int *out_sizes, int out_step, int out_distance,
                              cufftType type, int batch, size_t *work_bytes)
{
    struct plan *plan = find_plan(handle, false);
    bool has_doubles = type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D;
    if (!plan)
        return CUFFT_INVALID_PLAN;
    if (!has_doubles && type != CUFFT_C2C && type != CUFFT_R2C && type != CUFFT_C2R)
        return CUFFT_INVALID_TYPE;
    struct transform made = {.batch = (size_t)batch,
                             .in.is_real = type == CUFFT_R2C || type == CUFFT_D2Z,
                             .out.is_real = type == CUFFT_C2R || type == CUFFT_Z2D};
    if (rank < 1 || rank > RANK || !n || batch < 1 || !widen(rank, n, made.sizes))
        return CUFFT_INVALID_SIZE;
    struct array *ends[] = {&made.in, &made.out};
    for (int i = 0; i < 2; i++) {
        ends[i]->element_bytes = (has_doubles ? sizeof(double) : sizeof(float)) * (ends[i]->is_real ? 1 : 2);
        ends[i]->row_length = ends[!i]->is_real ? made.sizes[2] / 2 + 1 : made.sizes[2];
        lay_out(ends[i], (size_t[]){made.sizes[0], made.sizes[1], ends[i]->row_length}, 1);
    }
    plan->has_own_layout = in_sizes && out_sizes;
    if (plan->has_own_layout && !(take_layout(&made.in, rank, in_sizes, in_step, in_distance) &&
                                  take_layout(&made.out, rank, out_sizes, out_step, out_distance)))
        return CUFFT_INVALID_VALUE;
    plan->type = type;
    plan->transform = made;
    return cufftGetSize(handle, work_bytes);
}

cufftResult cufftPlanMany(cufftHandle *handle, int rank, const int *n, const int *in_sizes, int in_step,
                          int in_distance, const int *out_sizes, int out_step, int out_distance,
                          cufftType type, int batch)
{
    cufftResult result = cufftCreate(handle);
    if (result)
        return result;
    result = cufftMakePlanMany(*handle, rank, n, in_sizes, in_step, in_distance, out_sizes, out_step,
                               out_distance, type, batch, NULL);
    if (result)
        cufftDestroy(*handle);
    return result;
}

/* What does not fit becomes a number that no plan takes. */
static int narrow(long long number)
{
    return number < 0 || number > INT_MAX ? -1 : (int)number;
}

static const int *narrow_sizes(int rank, const long long *given, int sizes[RANK])
{
    for (int axis = 0; given && axis < rank && axis < RANK; axis++)
        sizes[axis] = narrow(given[axis]);
    return given ? sizes : NULL;
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, const long long *n, const long long *in_sizes,
                                long long in_step, long long in_distance, const long long *out_sizes,
                                long long out_step, long long out_distance, cufftType type, long long batch,
                                size_t *work_bytes)
{
    int sizes[3][RANK] = {0};
    return cufftMakePlanMany(handle, rank, narrow_sizes(rank, n, sizes[0]),
                             narrow_sizes(rank, in_sizes, sizes[1]), narrow(in_step), narrow(in_distance),
                             narrow_sizes(rank, out_sizes, sizes[2]), narrow(out_step), narrow(out_distance),
                             type, narrow(batch), work_bytes);
}

cufftResult cufftXtMakePlanMany(cufftHandle handle, int rank, const long long *n, const long long *in_sizes,
                                long long in_step, long long in_distance, cudaDataType in_type,
                                const long long *out_sizes, long long out_step, long long out_distance,
                                cudaDataType out_type, long long batch, size_t *work_bytes, cudaDataType type)
{
    static const struct kind {
        cudaDataType in, out, computed;
        cufftType type;
    } kinds[] = {
        {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUFFT_C2C}, {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUFFT_R2C},
        {CUDA_C_32F, CUDA_R_32F, CUDA_C_32F, CUFFT_C2R}, {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUFFT_Z2Z},
        {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUFFT_D2Z}, {CUDA_C_64F, CUDA_R_64F, CUDA_C_64F, CUFFT_Z2D}};
    for (const struct kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++)
        if (kind->in == in_type && kind->out == out_type && kind->computed == type)
            return cufftMakePlanMany64(handle, rank, n, in_sizes, in_step, in_distance, out_sizes, out_step,
                                       out_distance, kind->type, batch, work_bytes);
    return CUFFT_NOT_SUPPORTED;
}

/* clang-format off */
#define LIST(...) __VA_ARGS__
#define PLAIN_PLANS(rank, sizes, batch, ...) \
    cufftResult cufftPlan##rank##d(cufftHandle *handle, __VA_ARGS__) \
    { \
        return cufftPlanMany(handle, rank, (int[]){LIST sizes}, NULL, 1, 0, NULL, 1, 0, type, batch); \
    } \
    cufftResult cufftMakePlan##rank##d(cufftHandle handle, __VA_ARGS__, size_t *work_bytes) \
    { \
        return cufftMakePlanMany(handle, rank, (int[]){LIST sizes}, NULL, 1, 0, NULL, 1, 0, type, batch, work_bytes); \
    }
PLAIN_PLANS(1, (nx), batch, int nx, cufftType type, int batch)
PLAIN_PLANS(2, (nx, ny), 1, int nx, int ny, cufftType type)
PLAIN_PLANS(3, (nx, ny, nz), 1, int nx, int ny, int nz, cufftType type)
/* clang-format on */

static cufftResult execute(cufftHandle handle, cufftType type, void *in, void *out, int direction)
{
    const struct plan *plan = find_plan(handle, false);
    if (!plan || plan->type != type)
        return CUFFT_INVALID_PLAN;
    struct transform transform = plan->transform;
    transform.in.start = in;
    transform.out.start = out;
    transform.is_inverse = direction == CUFFT_INVERSE;
    struct array *ends[] = {&transform.in, &transform.out};
    for (int i = 0; i < 2; i++) {
        size_t bytes;
        /* In place, a row of reals is as long as one of its complex results. */
        if (in == out && ends[i]->is_real && !plan->has_own_layout)
            lay_out(ends[i], (size_t[]){transform.sizes[0], transform.sizes[1], 2 * ends[!i]->row_length}, 1);
        if (abs(direction) != 1 || !span_of(&transform, ends[i], &bytes) ||
            !heddle_cuda_holds(ends[i]->start, bytes))
            return CUFFT_INVALID_VALUE;
    }
    return heddle_cuda_enqueue(plan->stream, run_transform, &transform, sizeof transform, false)
               ? CUFFT_EXEC_FAILED
               : CUFFT_SUCCESS;
}

cufftResult cufftXtExec(cufftHandle handle, void *in, void *out, int direction)
{
    const struct plan *plan = find_plan(handle, false);
    if (!plan || !plan->type)
        return CUFFT_INVALID_PLAN;
    if (plan->transform.in.is_real || plan->transform.out.is_real)
        direction = plan->transform.in.is_real ? CUFFT_FORWARD : CUFFT_INVERSE;
    return execute(handle, plan->type, in, out, direction);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `in` and `out` */
#define EXECUTION(kind, from, to, direction, ...)                                                 \
    cufftResult cufftExec##kind(cufftHandle handle, from *in, to *out __VA_OPT__(, ) __VA_ARGS__) \
    {                                                                                             \
        return execute(handle, CUFFT_##kind, in, out, direction);                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

EXECUTION(C2C, cufftComplex, cufftComplex, direction, int direction)
EXECUTION(R2C, cufftReal, cufftComplex, CUFFT_FORWARD, )
EXECUTION(C2R, cufftComplex, cufftReal, CUFFT_INVERSE, )
EXECUTION(Z2Z, cufftDoubleComplex, cufftDoubleComplex, direction, int direction)
EXECUTION(D2Z, cufftDoubleReal, cufftDoubleComplex, CUFFT_FORWARD, )
EXECUTION(Z2D, cufftDoubleComplex, cufftDoubleReal, CUFFT_INVERSE, )
