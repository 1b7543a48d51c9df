// Math that reaches the device without clang's <math.h>: by its C name, as a builtin, or as an operator.
#include <stdbool.h>

#include "cases.h"

double atan2(double y, double x);
double erf(double x);
float cbrtf(float x);
float tanhf(float x);
double scalbln(double x, long n);
long lround(double x);

static bool is_near(double got, double want, double tolerance)
{
    if (!__builtin_isfinite(want))
        return got == want || (__builtin_isnan(got) && __builtin_isnan(want));
    return __builtin_fabs(got - want) <= tolerance * __builtin_fabs(want);
}

enum { N = 100, ANSWERS = 12 };

static void compute(int i, double *answers)
{
    double x = (i + 1) / 8.0;
    float y = (float)x;
    answers[0] = atan2(x, 3) + erf(x / 4);
    answers[1] = cbrtf(y) + tanhf(y);
    answers[2] = scalbln(x, i % 2 ? i : 1L << 40);
    answers[3] = (double)lround(x);
    answers[4] = __builtin_sin(x) + __builtin_cos(x) + 2;
    answers[5] = __builtin_expf(y) + __builtin_logf(y) + 3;
    answers[6] = __builtin_pow(x, x) + __builtin_powi(x, i % 5);
    answers[7] = __builtin_fmod(100, x) + __builtin_ldexp(x, i % 9);
    answers[8] = __builtin_elementwise_exp2(y) + __builtin_elementwise_log10(x);
    answers[9] = __builtin_elementwise_tan(x / 10) + __builtin_elementwise_atan(y);
    answers[10] = __builtin_elementwise_pow(y, 1.5f) + __builtin_elementwise_sinh(x);
    answers[11] = __builtin_roundeven(x) + __builtin_round(x) + __builtin_fminf(y, 5);
}

static void functions(void)
{
    double got[N][ANSWERS], want[ANSWERS];
#pragma omp target teams distribute parallel for map(from : got)
    for (int i = 0; i < N; i++)
        compute(i, got[i]);
    for (int i = 0; i < N; i++) {
        compute(i, want);
        for (int k = 0; k < ANSWERS; k++)
            expect("answer", 100 * i + k, is_near(got[i][k], want[k], 1e-6), true);
    }
}

static const double parts[] = {0, 1.5, -3, __builtin_inf(), __builtin_nan("")};
#pragma omp declare target(parts)
enum { PARTS = sizeof parts / sizeof *parts, NUMBERS = PARTS * PARTS, PAIRS = NUMBERS * NUMBERS };

static void multiply_and_divide(int pair, double _Complex *results)
{
    double _Complex z = __builtin_complex(parts[pair % PARTS], parts[pair / PARTS % PARTS]);
    double _Complex w = __builtin_complex(parts[pair / NUMBERS % PARTS], parts[pair / NUMBERS / PARTS]);
    results[0] = z * w;
    results[1] = z / w;
    results[2] = (float _Complex)z * (float _Complex)w;
    results[3] = (float _Complex)z / (float _Complex)w;
}

static bool is_infinite(double _Complex z)
{
    return __builtin_isinf(__real__ z) || __builtin_isinf(__imag__ z);
}

// Annex G of the C standard says which results are infinite, but not what their parts are.
static bool is_same_number(double _Complex got, double _Complex want)
{
    if (is_infinite(got) || is_infinite(want))
        return is_infinite(got) && is_infinite(want);
    return is_near(__real__ got, __real__ want, 1e-6) && is_near(__imag__ got, __imag__ want, 1e-6);
}

static void complex_operators(void)
{
    double _Complex got[PAIRS][4], want[4];
#pragma omp target teams distribute parallel for map(from : got)
    for (int pair = 0; pair < PAIRS; pair++)
        multiply_and_divide(pair, got[pair]);
    for (int pair = 0; pair < PAIRS; pair++) {
        multiply_and_divide(pair, want);
        for (int k = 0; k < 4; k++)
            expect("result", 10 * pair + k, is_same_number(got[pair][k], want[k]), true);
    }
}

// The squares of the divisor's parts are out of range, but the quotient is not.
static void complex_division_scales(void)
{
    double _Complex quotients[2] = {__builtin_complex(0x1p1000, 0x1p1000), __builtin_complex(0x1p-1000, 0.0)};
#pragma omp target parallel for map(quotients)
    for (int i = 0; i < 2; i++)
        quotients[i] = __builtin_complex(-__imag__ quotients[i], __real__ quotients[i]) / quotients[i];
    for (int i = 0; i < 2; i++)
        expect("quotients", i, __real__ quotients[i] == 0 && __imag__ quotients[i] == 1, true);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {CASE(functions), CASE(complex_operators),
                                      CASE(complex_division_scales)};
    return RUN_CASES(cases, argc, argv);
}
