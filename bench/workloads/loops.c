/* Loop-style OpenMP. Each loop is written once, and stands under a directive for the device and one for the
 * host. */
#include "workload.h"

#define PRAGMA(text) _Pragma(#text)
#define ON_DEVICE(clauses, ...) PRAGMA(omp target teams distribute parallel for clauses is_device_ptr(__VA_ARGS__))
#define ON_HOST(clauses, ...) PRAGMA(omp parallel for clauses)
#define TWINS(name, body)                                                                           \
    static void name##_on_device(const struct job *job)                                             \
    {                                                                                               \
        body(ON_DEVICE)                                                                             \
    }                                                                                               \
    static void name##_on_host(const struct job *job)                                               \
    {                                                                                               \
        body(ON_HOST)                                                                               \
    }                                                                                               \
    const struct workload name##_workload = {#name, prepare_##name, name##_on_device, check_##name, \
                                             .host_twin = name##_on_host};

enum { OUT, X, Y, N };
enum { LONG_VECTOR = 8000037, SHORT_VECTOR = 1000037, SIDE = 2002 };

static void add_vectors(struct job *job, size_t results, int count)
{
    add_output(job, results * sizeof(double));
    for (int vector = X; vector <= Y; vector++) {
        double *values = add_input(job, count * sizeof *values);
        for (int i = 0; i < count; i++)
            values[i] = 0.5 + random_word(job) * 0x1p-32;
    }
    add_integer(job, count);
}

/* The host can reach the device's memory, and stores the result of a reduction there. */
#define ARGUMENTS                                                          \
    double *out = job->values[OUT].pointer;                                \
    const double *x = job->values[X].pointer, *y = job->values[Y].pointer; \
    int n = job->values[N].integer;

static void prepare_loop_triad(struct job *job)
{
    add_vectors(job, LONG_VECTOR, LONG_VECTOR);
}

static bool check_loop_triad(const struct job *job)
{
    ARGUMENTS
    for (int i = 0; i < n; i++)
        if (!is_close(i, out[i], x[i] + 3 * y[i], 1e-14))
            return false;
    return true;
}

#define TRIAD(directive) \
    ARGUMENTS            \
    directive(, out, x, y) for (int i = 0; i < n; i++) out[i] = x[i] + 3 * y[i];
TWINS(loop_triad, TRIAD)

static void prepare_loop_dot(struct job *job)
{
    add_vectors(job, 1, LONG_VECTOR);
}

static bool check_loop_dot(const struct job *job)
{
    ARGUMENTS
    long double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return is_close(0, *out, (double)sum, 1e-4);
}

#define DOT(directive)                                                                  \
    ARGUMENTS                                                                           \
    double sum = 0;                                                                     \
    directive(reduction(+ : sum), x, y) for (int i = 0; i < n; i++) sum += x[i] * y[i]; \
    *out = sum;
TWINS(loop_dot, DOT)

/* The result is the inner points, and then the largest change. */
static void prepare_loop_jacobi(struct job *job)
{
    add_vectors(job, SIDE * SIDE + 1, SIDE * SIDE);
    job->values[N].integer = SIDE;
}

#define SWEPT(at) (0.25 * (x[(at) - 1] + x[(at) + 1] + x[(at) - n] + x[(at) + n] + y[at]))

static bool check_loop_jacobi(const struct job *job)
{
    ARGUMENTS
    double change = 0;
    for (int row = 1; row < n - 1; row++) {
        for (int at = row * n + 1; at < row * n + n - 1; at++) {
            change = fmax(change, fabs(SWEPT(at) - x[at]));
            if (!is_close(at, out[at], SWEPT(at), 1e-14))
                return false;
        }
    }
    return is_close(n * n, out[n * n], change, 1e-14);
}

#define JACOBI(directive)                                                                           \
    ARGUMENTS                                                                                       \
    double change = 0;                                                                              \
    directive(collapse(2) reduction(max : change), out, x, y) for (int row = 1; row < n - 1; row++) \
    {                                                                                               \
        for (int column = 1; column < n - 1; column++) {                                            \
            int at = row * n + column;                                                              \
            out[at] = SWEPT(at);                                                                    \
            change = fmax(change, fabs(out[at] - x[at]));                                           \
        }                                                                                           \
    }                                                                                               \
    out[n * n] = change;
TWINS(loop_jacobi, JACOBI)

static void prepare_loop_math(struct job *job)
{
    add_vectors(job, SHORT_VECTOR, SHORT_VECTOR);
}

#define WAVE(i) (sin(10 * x[i]) * exp(-y[i]) + log(x[i]) * pow(x[i], y[i]))

static bool check_loop_math(const struct job *job)
{
    ARGUMENTS
    for (int i = 0; i < n; i++)
        if (!is_close(i, out[i], WAVE(i), 1e-14))
            return false;
    return true;
}

#define MATH(directive) \
    ARGUMENTS           \
    directive(, out, x, y) for (int i = 0; i < n; i++) out[i] = WAVE(i);
TWINS(loop_math, MATH)
