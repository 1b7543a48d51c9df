/* Every function of the device's <math.h>, in the precision that REAL_BITS names, against long double on the
 * host.
 *
 *     accuracy
 *     accuracy save FILE       also writes all results to the file
 *     accuracy compare FILE    also holds them to the file's, bit for bit
 *
 * Build it with a larger SAMPLES for a thorough run. It prints the worst error of each function. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "functions.h"
#include "true_values.h"

#ifndef SAMPLES
#define SAMPLES 4000
#endif

#if REAL_BITS == 32
typedef float real;
typedef uint32_t real_bits;
#define F(name) name##f
#define BY_PRECISION(for_float, for_double) for_float
#else
typedef double real;
typedef uint64_t real_bits;
#define F(name) name
#define BY_PRECISION(for_float, for_double) for_double
#endif
#define LIMIT(name) BY_PRECISION(FLT_##name, DBL_##name)
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum function {
#define ROW(name, ...) FUNCTION_##name,
    FUNCTIONS
#undef ROW
};

static const struct row {
    const char *name;
    unsigned ulps;
    double low, high;
} rows[] = {
#define ROW(name, call, truth, float_ulps, double_ulps, low, high) \
    {#name, BY_PRECISION(float_ulps, double_ulps), low, high},
    FUNCTIONS
#undef ROW
};

static const real special_values[] = {
    0,
    LIMIT(TRUE_MIN),
    LIMIT(MIN),
    LIMIT(EPSILON),
    0.5,
    1 - LIMIT(EPSILON) / 2,
    1,
    1 + LIMIT(EPSILON),
    1.5,
    2,
    2.5,
    3,
    M_PI_2,
    M_PI,
    BY_PRECISION(88.7, 709.7),
    BY_PRECISION(89.4, 710.4),
    /* Where SLEEF or the host's libm is off: cosh, lgamma and erf of floats, and tgamma of doubles. */
    BY_PRECISION(0x1.64578cp+6, 0x1.5c00319dbbcc4p+7),
    BY_PRECISION(0x1.500002p+5, 0x1.58000000002p+7),
    0x1.8577e8p+121,
    0x1.13542cp-126,
    /* As near to a multiple of pi / 2 as a moderate double comes. */
    0x1.6c6cbc45dc8dep+5,
    0x1.39c6fd67805a7p+18,
    1 / LIMIT(EPSILON) + 1,
    1e9,
    LIMIT(MAX),
    INFINITY,
    NAN,
};

enum { SIGNED_SPECIALS = 2 * COUNT(special_values), TOTAL = SIGNED_SPECIALS * SIGNED_SPECIALS + SAMPLES };

static real xs[TOTAL], ys[TOTAL], results[TOTAL], saved[TOTAL];

static int integer_argument(real y)
{
    return y > -2e9 && y < 2e9 ? (int)y : 0;
}

static real evaluate(enum function function, real x, real y)
{
#ifdef __NVPTX__ /* The host has none of CUDA's additions. */
    int n = integer_argument(y);
    switch (function) {
#define ROW(name, call, ...) \
    case FUNCTION_##name:    \
        return (real)(call);
        FUNCTIONS
#undef ROW
    }
#endif
    (void)function, (void)x, (void)y;
    __builtin_trap();
}

static long double true_value(enum function function, real x, real y)
{
    int n = integer_argument(y);
    switch (function) {
#define ROW(name, call, truth, ...) \
    case FUNCTION_##name:           \
        return truth;
        FUNCTIONS
#undef ROW
    }
    abort();
}

/* Where a function crosses zero far from the origin, its error is bounded absolutely. The end of tgamma's
 * range is the host's. */
static real absolute_tolerance(enum function function, real x)
{
    if (function == FUNCTION_lgamma && x < 0)
        return BY_PRECISION(1e-7, 1e-15);
    if (function == FUNCTION_tgamma && x < -170)
        return (real)(9 * LIMIT(EPSILON) * fabsl(tgammal(x)));
    return function >= FUNCTION_j0 && function <= FUNCTION_y1 ? LIMIT(EPSILON) : 0;
}

static real special_value(int index)
{
    return index % 2 ? -special_values[index / 2] : special_values[index / 2];
}

static real random_value(const struct row *row, int kind)
{
    real inside = (real)(row->low + (row->high - row->low) * drand48() + 0x1p-44 * drand48());
    switch (kind) {
    case 0: {
        /* Quiet NaNs only: what a signaling one gives is not specified. */
        real any = __builtin_bit_cast(real, (real_bits)((uint64_t)mrand48() << 32 ^ (uint64_t)mrand48()));
        return isnan(any) ? NAN : any;
    }
    case 1:
        return F(ldexp)(inside, (int)(lrand48() % 80) - 40);
    case 2:
        return F(ldexp)(inside, -(int)(lrand48() % 10));
    case 3:
        return F(rint)(2 * inside) / 2;
    default:
        return inside;
    }
}

static void choose_arguments(const struct row *row)
{
    int i = 0;
    for (; i < SIGNED_SPECIALS * SIGNED_SPECIALS; i++) {
        xs[i] = special_value(i % SIGNED_SPECIALS);
        ys[i] = special_value(i / SIGNED_SPECIALS);
    }
    for (; i < TOTAL; i++) {
        xs[i] = random_value(row, i % 6);
        ys[i] = random_value(row, i / 6 % 6);
    }
}

static void run_on_device(enum function function)
{
#pragma omp target teams distribute parallel for map(to : xs, ys) map(from : results)
    for (int i = 0; i < TOTAL; i++)
        results[i] = evaluate(function, xs[i], ys[i]);
}

/* A wrong sign, even of zero, and a NaN in the wrong place are as far off as can be. */
static uint64_t ulps_between(real a, real b)
{
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b) ? 0 : UINT64_MAX;
    if (!signbit(a) != !signbit(b))
        return UINT64_MAX;
    real_bits a_bits = __builtin_bit_cast(real_bits, a), b_bits = __builtin_bit_cast(real_bits, b);
    return a_bits > b_bits ? a_bits - b_bits : b_bits - a_bits;
}

static bool is_accurate(enum function function)
{
    uint64_t worst = 0;
    int worst_index = 0;
    for (int i = 0; i < TOTAL; i++) {
        long double truth = true_value(function, xs[i], ys[i]);
        /* Zeros, infinities and NaNs that are not due to rounding leave no room. */
        bool exact = truth == 0 || !isfinite(truth);
        uint64_t ulps = ulps_between(results[i], (real)truth);
        ulps = exact && ulps ? UINT64_MAX : ulps;
        if (ulps > worst && (exact || !(fabsl(results[i] - truth) < absolute_tolerance(function, xs[i]))))
            worst = ulps, worst_index = i;
    }
    const struct row *row = &rows[function];
    if (worst <= row->ulps) {
        printf("%s: %lu ulp\n", row->name, worst);
        return true;
    }
    real x = xs[worst_index], y = ys[worst_index];
    printf("WRONG: %s of x = %a, y = %a is %a, want %a within %u ulp\n", row->name, x, y,
           results[worst_index], (real)true_value(function, x, y), row->ulps);
    return false;
}

static bool matches_file(enum function function, FILE *file)
{
    if (fread(saved, sizeof saved, 1, file) != 1)
        return false;
    for (int i = 0; i < TOTAL; i++) {
        if (ulps_between(results[i], saved[i]) != 0) {
            printf("DIFFERENT: %s of x = %a, y = %a is %a, but %a in the file\n", rows[function].name, xs[i],
                   ys[i], results[i], saved[i]);
            return false;
        }
    }
    return true;
}

static bool keep_or_compare(enum function function, FILE *file, bool saving)
{
    return saving ? fwrite(results, sizeof results, 1, file) == 1 : matches_file(function, file);
}

int main(int argc, char **argv)
{
    bool saving = argc == 3 && strcmp(argv[1], "save") == 0;
    FILE *file = argc == 3 ? fopen(argv[2], saving ? "wb" : "rb") : NULL;
    if (argc != 1 && !file) {
        fprintf(stderr, "usage: accuracy [save FILE | compare FILE], with a file that can be opened\n");
        return 2;
    }
    int failures = 0;
    for (enum function function = 0; function < COUNT(rows); function++) {
        choose_arguments(&rows[function]);
        run_on_device(function);
        failures += !is_accurate(function);
        failures += file && !keep_or_compare(function, file, saving);
    }
    return (file && fclose(file) != 0) || failures != 0;
}
