/* a = b + scale * c, which is bound by memory. */
#include "workload.h"

enum { COUNT = 16000037 };
enum { A, B, C, SCALE, N };

static void prepare(struct job *job)
{
    add_output(job, sizeof(float[COUNT]));
    add_random_floats(job, COUNT, -1, 1);
    add_random_floats(job, COUNT, -1, 1);
    add_real(job, 3);
    add_integer(job, COUNT);
    cover_line(job, COUNT);
}

static void launch(const struct job *job)
{
    float *a = job->values[A].pointer;
    const float *b = job->values[B].pointer, *c = job->values[C].pointer;
    float scale = job->values[SCALE].real;
    int n = job->values[N].integer;
#pragma omp KERNEL(job) is_device_ptr(a, b, c)
    {
        int i = global_id_x();
        if (i < n)
            a[i] = b[i] + scale * c[i];
    }
}

static bool check(const struct job *job)
{
    const float *a = job->values[A].pointer, *b = job->values[B].pointer, *c = job->values[C].pointer;
    for (int i = 0; i < COUNT; i++)
        if (!is_close(i, a[i], b[i] + (double)job->values[SCALE].real * c[i], 1e-6))
            return false;
    return true;
}

const struct workload triad_workload = {"triad", prepare, launch, check, .opencl_twin = "triad"};
