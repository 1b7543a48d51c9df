/* Escape times: a loop that each thread leaves at its own time. */
#include "workload.h"

/* The iteration is chaotic, so only the very same roundings give the same counts. */
#pragma STDC FP_CONTRACT OFF

enum { SIDE = 1000, ITERATIONS = 256 };
enum { COUNTS, LEFT, TOP, STEP, WIDTH, HEIGHT, LIMIT };

static void prepare(struct job *job)
{
    add_output(job, sizeof(uint32_t[SIDE][SIDE]));
    add_real(job, -2.003F);
    add_real(job, -1.247F);
    add_real(job, 2.5F / SIDE);
    add_integer(job, SIDE);
    add_integer(job, SIDE);
    add_integer(job, ITERATIONS);
    cover_plane(job, SIDE, SIDE);
}

static int escape_time(float left, float top, float step, int px, int py, int limit)
{
    float cx = left + (float)px * step, cy = top + (float)py * step;
    float x = 0, y = 0;
    int count = 0;
    while (count < limit && x * x + y * y <= 4) {
        float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
        count++;
    }
    return count;
}

static void launch(const struct job *job)
{
    const union value *values = job->values;
    uint32_t *counts = values[COUNTS].pointer;
    float left = values[LEFT].real, top = values[TOP].real, step = values[STEP].real;
    int width = values[WIDTH].integer, height = values[HEIGHT].integer, limit = values[LIMIT].integer;
#pragma omp KERNEL(job) is_device_ptr(counts)
    {
        int px = global_id_x(), py = global_id_y();
        if (px < width && py < height)
            counts[py * width + px] = escape_time(left, top, step, px, py, limit);
    }
}

static bool check(const struct job *job)
{
    const union value *values = job->values;
    const uint32_t *counts = values[COUNTS].pointer;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int want = escape_time(values[LEFT].real, values[TOP].real, values[STEP].real, i % SIDE, i / SIDE,
                               ITERATIONS);
        if (!is_close(i, counts[i], want, 0))
            return false;
    }
    return true;
}

const struct workload mandelbrot_workload = {"mandelbrot", prepare, launch, check,
                                             .opencl_twin = "mandelbrot"};
