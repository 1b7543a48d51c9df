/* kernels NAME ELEMENTS: runs one kernel a few times, and prints its best milliseconds and a digest of its
 * result. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5, WIDTH = 1000, TEAM = 256 };

static void triad(float *out, const float *in, int n)
{
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
        out[i] = out[i] * 0.5F + in[i];
}

static void stencil(float *out, const float *in, int n)
{
#pragma omp target teams distribute parallel for
    for (int i = WIDTH; i < n - WIDTH; i++)
        out[i] = in[i - WIDTH] + in[i - 1] + in[i] + in[i + 1] + in[i + WIDTH];
}

static void gather(float *out, const float *in, int n)
{
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
        out[i] = in[i * 2654435761U % (unsigned)n];
}

static void maximum(float *out, const float *in, int n)
{
    float most = 0;
#pragma omp target teams distribute parallel for reduction(max : most)
    for (int i = 0; i < n; i++)
        most = in[i] > most ? in[i] : most;
#pragma omp target
    out[0] = most;
}

static void tree(float *out, const float *in, int n)
{
#pragma omp target teams distribute thread_limit(TEAM)
    for (int first = 0; first <= n - TEAM; first += TEAM) {
        float sums[TEAM];
#pragma omp parallel num_threads(TEAM)
        {
            int thread = omp_get_thread_num();
            sums[thread] = in[first + thread];
            for (int half = TEAM / 2; half > 0; half /= 2) {
#pragma omp barrier
                if (thread < half)
                    sums[thread] += sums[thread + half];
            }
        }
        out[first] = sums[0];
    }
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(float *out, const float *in, int n);
    } kernels[] = {{"triad", triad},     {"stencil", stencil}, {"gather", gather},
                   {"maximum", maximum}, {"tree", tree},       {0}};
    size_t chosen = 0;
    while (count == 3 && kernels[chosen].name && strcmp(kernels[chosen].name, arguments[1]) != 0)
        chosen++;
    int n = count == 3 ? (int)strtol(arguments[2], NULL, 10) : 0;
    float *in = kernels[chosen].name && n > 0 ? calloc(2 * (size_t)n, sizeof *in) : NULL;
    if (!in)
        return 2;
    float *out = in + n;
    for (int i = 0; i < n; i++)
        in[i] = (float)(i % 97);
    double best = 1e9, digest = 0;
#pragma omp target data map(to : in[0 : n]) map(tofrom : out[0 : n])
    for (int round = 0; round < ROUNDS; round++) {
        double began = omp_get_wtime();
        kernels[chosen].run(out, in, n);
        double seconds = omp_get_wtime() - began;
        best = seconds < best ? seconds : best;
    }
    for (int i = 0; i < n; i++)
        digest += out[i];
    printf("%f %.17g\n", best * 1e3, digest);
    free(in);
    return 0;
}
