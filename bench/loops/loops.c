/* Loops as OpenMP applications write them: directives only, and no launch shapes. Each prints its name, its
 * median microseconds and a digest of its result. The arguments choose among them. With -DON_HOST they are
 * plain `parallel for` loops. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef ON_HOST
#define TARGET(...)
#define LOOP(...) PRAGMA(omp parallel for __VA_ARGS__)
#define OUTER_LOOP PRAGMA(omp parallel for)
#define INNER_LOOP(...)
#else
#define TARGET(...) PRAGMA(omp target __VA_ARGS__)
#define LOOP(...) PRAGMA(omp target teams distribute parallel for __VA_ARGS__)
#define OUTER_LOOP PRAGMA(omp target teams distribute)
#define INNER_LOOP(...) PRAGMA(omp parallel for __VA_ARGS__)
#endif

enum { LEAST_ROUNDS = 15, MOST_ROUNDS = 4096, BINS = 1024, FEW_BINS = 16, PER_ROW = 16, TINY_LAUNCHES = 100 };
static const double MICROSECONDS_PER_LOOP = 200000;

/* Variables, since applications learn their sizes at run time. */
static volatile int square_side = 2048, small_side = 256, element_side = 5, short_row = 32;

/* `a` gets the result. All four have `n` elements. */
#define SPARE __attribute__((unused))
#define ARRAYS double *a, const double *b, SPARE const double *c, SPARE const int *index, SPARE int n

static void store_first(double *a, double value)
{
    TARGET()
    a[0] = value;
}

static void triad(ARRAYS)
{
    LOOP()
    for (int i = 0; i < n; i++)
        a[i] = b[i] + 0.4 * c[i];
}

static void dot(ARRAYS)
{
    double sum = 0;
    LOOP(reduction(+ : sum))
    for (int i = 0; i < n; i++)
        sum += b[i] * c[i];
    store_first(a, sum);
}

static void stencil(ARRAYS)
{
    int s = square_side;
    LOOP(collapse(2))
    for (int y = 1; y < s - 1; y++)
        for (int x = 1; x < s - 1; x++)
            a[y * s + x] =
                0.25 * (b[y * s + x - 1] + b[y * s + x + 1] + b[(y - 1) * s + x] + b[(y + 1) * s + x]);
}

static void sum_rows(double *a, const double *b, int rows, int length)
{
    OUTER_LOOP
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        INNER_LOOP(reduction(+ : sum))
        for (int i = 0; i < length; i++)
            sum += b[row * length + i];
        a[row] = sum;
    }
}

static void row_sums(ARRAYS)
{
    sum_rows(a, b, 2 * square_side, square_side / 2);
}

static void short_rows(ARRAYS)
{
    sum_rows(a, b, n / 4 / short_row, short_row);
}

static void product(ARRAYS)
{
    int s = small_side;
    LOOP(collapse(2))
    for (int y = 0; y < s; y++)
        for (int x = 0; x < s; x++) {
            double sum = 0;
            for (int k = 0; k < s; k++)
                sum += b[y * s + k] * c[k * s + x];
            a[y * s + x] = sum;
        }
}

static void sparse(ARRAYS)
{
    LOOP()
    for (int row = 0; row < n / PER_ROW; row++) {
        double sum = 0;
        for (int k = row * PER_ROW; k < (row + 1) * PER_ROW; k++)
            sum += b[k] * c[index[k]];
        a[row] = sum;
    }
}

static void sparse_norm(ARRAYS)
{
    double norm = 0;
    int length = short_row / 2;
    LOOP(reduction(+ : norm))
    for (int row = 0; row < n / length; row++) {
        double sum = 0;
        for (int k = row * length; k < (row + 1) * length; k++)
            sum += b[k] * c[index[k]];
        norm += sum * sum;
    }
    store_first(a, norm);
}

static void histogram(ARRAYS)
{
    LOOP()
    for (int i = 0; i < n / 16; i++) {
#pragma omp atomic
        a[index[i] % BINS] += b[i];
    }
}

static void section(ARRAYS)
{
    double bins[FEW_BINS] = {0};
    LOOP(reduction(+ : bins[:FEW_BINS]))
    for (int i = 0; i < n / 4; i++)
        bins[index[i] % FEW_BINS] += b[i];
    store_first(a, bins[1] - bins[FEW_BINS - 1] / 2);
}

static void long_section(ARRAYS)
{
    int count = small_side;
    LOOP(reduction(+ : a[:count]))
    for (int i = 0; i < n / 4; i++)
        a[index[i] & (count - 1)] += b[i];
}

static void functions(ARRAYS)
{
    LOOP()
    for (int i = 0; i < n / 4; i++)
        a[i] = exp(-b[i]) * sin(c[i]) + log(1 + b[i]);
}

static void bodies(ARRAYS)
{
    int m = 8 * small_side;
    LOOP()
    for (int i = 0; i < m; i++) {
        double pull = 0;
        for (int j = 0; j < m; j++) {
            double dx = b[j] - b[i], dy = c[j] - c[i];
            pull += 1 / sqrt(dx * dx + dy * dy + 0.01);
        }
        a[i] = pull;
    }
}

static void elements(ARRAYS)
{
    int s = element_side, count = 8192;
    LOOP(collapse(4))
    for (int e = 0; e < count; e++)
        for (int k = 0; k < s; k++)
            for (int j = 0; j < s; j++)
                for (int i = 0; i < s; i++) {
                    int at = ((e * s + k) * s + j) * s + i;
                    a[at] = b[at] * c[i] * c[j] * c[k];
                }
}

static void flat_index(ARRAYS)
{
    int s = short_row - 5;
    LOOP()
    for (int at = 0; at < n / 4; at++)
        a[at] = b[at] * c[at / s] + c[at % s];
}

static void row_product(ARRAYS)
{
    int s = 2 * small_side;
    LOOP()
    for (int row = 0; row < s; row++) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < s; i++)
            sum += b[row * s + i] * c[i];
        a[row] = sum;
    }
}

static void chunks(ARRAYS)
{
    LOOP(schedule(static, 64))
    for (int i = 0; i < n / 16; i++)
        a[i] = b[i] + 0.4 * c[i];
}

static void shares(ARRAYS)
{
    LOOP(schedule(static))
    for (int i = 0; i < n / 16; i++)
        a[i] = b[i] + 0.4 * c[i];
}

static void inner_rows(ARRAYS)
{
    int s = 2 * small_side;
    LOOP()
    for (int y = 1; y < s - 1; y++)
        for (int x = 1; x < s - 1; x++)
            a[y * s + x] = b[y * s + x - 1] + b[y * s + x + 1] - b[(y - 1) * s + x];
}

static void tiny(ARRAYS)
{
    for (int launch = 0; launch < TINY_LAUNCHES; launch++) {
        LOOP()
        for (int i = 0; i < 4096; i++)
            a[i] += b[i];
    }
}

static double microseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec * 1e-3;
}

static int by_value(const void *left, const void *right)
{
    double l = *(const double *)left, r = *(const double *)right;
    return (l > r) - (l < r);
}

static void measure(const char *name, void (*loop)(ARRAYS), ARRAYS)
{
    static double times[MOST_ROUNDS];
    memset(a, 0, n * sizeof *a);
    TARGET(update to(a[:n]))
    loop(a, b, c, index, n);
    TARGET(update from(a[:n]))
    double digest = 0, total = 0;
    for (int i = 0; i < n; i++)
        digest += a[i] * (1 + i % 7);
    int rounds = 0;
    for (; rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && total < MICROSECONDS_PER_LOOP); rounds++) {
        double start = microseconds();
        loop(a, b, c, index, n);
        total += times[rounds] = microseconds() - start;
    }
    qsort(times, rounds, sizeof *times, by_value);
    printf("%s %.1f %.17g\n", name, times[rounds / 2], digest);
}

static bool is_chosen(const char *name, char **choices)
{
    for (char **choice = choices; *choice; choice++)
        if (strcmp(*choice, name) == 0)
            return true;
    return !*choices;
}

int main(SPARE int argc, char **argv)
{
#define ROW(name)   \
    {               \
        #name, name \
    }
    static const struct {
        const char *name;
        void (*run)(ARRAYS);
    } loops[] = {ROW(triad),        ROW(dot),       ROW(stencil),     ROW(row_sums),   ROW(short_rows),
                 ROW(product),      ROW(sparse),    ROW(sparse_norm), ROW(histogram),  ROW(section),
                 ROW(long_section), ROW(functions), ROW(bodies),      ROW(elements),   ROW(flat_index),
                 ROW(row_product),  ROW(chunks),    ROW(shares),      ROW(inner_rows), ROW(tiny)};
    int n = square_side * square_side;
    double *a = calloc(n, 3 * sizeof *a + sizeof(int));
    if (!a)
        return EXIT_FAILURE;
    double *b = a + n, *c = b + n;
    int *index = (int *)(c + n);
    unsigned state = 1;
    for (int i = 0; i < n; i++) {
        state = state * 1664525 + 1013904223;
        b[i] = (state >> 8) % 1000 / 1000.0;
        c[i] = (state >> 12) % 777 / 777.0;
        index[i] = (int)((i / PER_ROW + (state >> 10) % 4096) % n);
    }
    TARGET(enter data map(to : a[:n], b[:n], c[:n], index[:n]))
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++)
        if (is_chosen(loops[i].name, argv + 1))
            measure(loops[i].name, loops[i].run, a, b, c, index, n);
    free(a);
    return EXIT_SUCCESS;
}
