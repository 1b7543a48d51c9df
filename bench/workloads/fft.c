/* A transform of 1024 points in each block. */
#include <complex.h>

#include "workload.h"

enum { OUT, IN, TWIDDLES };
enum { POINTS = 1024, BATCHES = 2048, GROUP = POINTS / 4 };

/* Radix-2 decimation in time, of every stride-th input. */
static void transform(double complex *out, const float complex *in, int stride, const float complex *twiddles)
{
    const int half = POINTS / stride / 2;
    if (half == 0) {
        *out = *in;
        return;
    }
    transform(out, in, 2 * stride, twiddles);
    transform(out + half, in + stride, 2 * stride, twiddles);
    for (int k = 0; k < half; k++) {
        double complex even = out[k], odd = out[k + half] * twiddles[k * stride];
        out[k] = even + odd;
        out[k + half] = even - odd;
    }
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(float complex[BATCHES][POINTS]));
    add_random_floats(job, 2 * (size_t)BATCHES * POINTS, -1, 1);
    float complex *twiddles = add_input(job, sizeof(float complex[POINTS]));
    for (int k = 0; k < POINTS; k++)
        twiddles[k] = (float complex)cexp(-2 * I * M_PI * k / POINTS);
    cover_line(job, BATCHES * GROUP);
}

static bool check(const struct job *job)
{
    const float complex *out = job->values[OUT].pointer, *in = job->values[IN].pointer;
    for (int first = 0; first < BATCHES * POINTS; first += POINTS) {
        double complex want[POINTS];
        transform(want, in + first, 1, job->values[TWIDDLES].pointer);
        for (int k = 0; k < POINTS; k++)
            if (!is_close(first + k, crealf(out[first + k]), creal(want[k]), 1e-4) ||
                !is_close(first + k, cimagf(out[first + k]), cimag(want[k]), 1e-4))
                return false;
    }
    return true;
}

const struct workload fft_workload = {"fft", prepare, .check = check, .opencl_twin = "fft"};
