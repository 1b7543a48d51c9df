/* c = a * b for square matrices, through tiles in shared memory. */
#include "workload.h"

enum { SIDE = 720 };
enum { C, A, B, N };

static void prepare(struct job *job)
{
    add_output(job, sizeof(float[SIDE][SIDE]));
    add_random_floats(job, SIDE * SIDE, -1, 1);
    add_random_floats(job, SIDE * SIDE, -1, 1);
    add_integer(job, SIDE);
    cover_plane(job, SIDE, SIDE);
}

static void launch(const struct job *job)
{
    float *c = job->values[C].pointer;
    const float *a = job->values[A].pointer, *b = job->values[B].pointer;
    int n = job->values[N].integer;
#pragma omp KERNEL(job) is_device_ptr(c, a, b)
    {
        static float a_tile[TILE][TILE], b_tile[TILE][TILE];
#pragma omp allocate(a_tile, b_tile) allocator(omp_pteam_mem_alloc)
        int tx = ompx_thread_id_x(), ty = ompx_thread_id_y();
        int col = global_id_x(), row = global_id_y();

        float sum = 0;
        for (int base = 0; base < n; base += TILE) {
            a_tile[ty][tx] = a[row * n + base + tx];
            b_tile[ty][tx] = b[(base + ty) * n + col];
            ompx_sync_block_acq_rel();

            for (int k = 0; k < TILE; k++)
                sum += a_tile[ty][k] * b_tile[k][tx];
            ompx_sync_block_acq_rel();
        }
        c[row * n + col] = sum;
    }
}

static bool check(const struct job *job)
{
    const float *c = job->values[C].pointer, *a = job->values[A].pointer, *b = job->values[B].pointer;
    for (int row = 0; row < SIDE; row++) {
        double want[SIDE] = {0};
        for (int k = 0; k < SIDE; k++)
            for (int col = 0; col < SIDE; col++)
                want[col] += (double)a[row * SIDE + k] * b[k * SIDE + col];
        for (int col = 0; col < SIDE; col++)
            if (!is_close(row * SIDE + col, c[row * SIDE + col], want[col], 2e-4))
                return false;
    }
    return true;
}

const struct workload sgemm_workload = {"sgemm", prepare, launch, check, .opencl_twin = "sgemm"};
