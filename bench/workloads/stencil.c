/* One step of diffusion over five points. A neighbour past the edge reads as the centre. */
#include "image.h"

static void launch(const struct job *job)
{
    float *out = job->values[OUT].pointer;
    const float *in = job->values[IN].pointer;
    int width = job->values[WIDTH].integer, height = job->values[HEIGHT].integer;
#pragma omp KERNEL(job) is_device_ptr(out, in)
    {
        int x = global_id_x(), y = global_id_y();
        if (x < width && y < height) {
            int i = y * width + x;
            float centre = in[i];
            float west = x > 0 ? in[i - 1] : centre;
            float east = x < width - 1 ? in[i + 1] : centre;
            float north = y > 0 ? in[i - width] : centre;
            float south = y < height - 1 ? in[i + width] : centre;
            out[i] = 0.5F * centre + 0.125F * (west + east + north + south);
        }
    }
}

static bool check(const struct job *job)
{
    const float *out = job->values[OUT].pointer;
    const float (*in)[COLUMNS] = job->values[IN].pointer;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        int x = i % COLUMNS, y = i / COLUMNS;
        double around = (double)in[y][x - (x > 0)] + in[y][x + (x < COLUMNS - 1)] + in[y - (y > 0)][x] +
                        in[y + (y < ROWS - 1)][x];
        if (!is_close(i, out[i], in[y][x] / 2.0 + around / 8, 1e-6))
            return false;
    }
    return true;
}

const struct workload stencil_workload = {"stencil", prepare_image, launch, check, .opencl_twin = "stencil"};
