/* A transpose through a padded tile in shared memory. */
#include "image.h"

static void launch(const struct job *job)
{
    float *out = job->values[OUT].pointer;
    const float *in = job->values[IN].pointer;
    int width = job->values[WIDTH].integer, height = job->values[HEIGHT].integer;
#pragma omp KERNEL(job) is_device_ptr(out, in)
    {
        static float tile[TILE][TILE + 1];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
        int tx = ompx_thread_id_x(), ty = ompx_thread_id_y();

        int x = ompx_block_id_x() * TILE + tx, y = ompx_block_id_y() * TILE + ty;
        if (x < width && y < height)
            tile[ty][tx] = in[y * width + x];
        ompx_sync_block_acq_rel();

        x = ompx_block_id_y() * TILE + tx;
        y = ompx_block_id_x() * TILE + ty;
        if (x < height && y < width)
            out[y * height + x] = tile[tx][ty];
    }
}

static bool check(const struct job *job)
{
    const float *out = job->values[OUT].pointer, *in = job->values[IN].pointer;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        if (!is_close(i, out[i], in[i % ROWS * COLUMNS + i / ROWS], 0))
            return false;
    return true;
}

const struct workload transpose_workload = {"transpose", prepare_image, launch, check,
                                            .opencl_twin = "transpose"};
