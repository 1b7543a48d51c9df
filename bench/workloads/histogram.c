/* A histogram of bytes for each block, by atomics on shared memory in a grid-stride loop. */
#include "workload.h"

enum { COUNT = 8000037, BLOCKS = 120, BINS = 256 };
enum { BLOCK_BINS, DATA, N };

static void prepare(struct job *job)
{
    add_output(job, sizeof(uint32_t[BLOCKS][BINS]));
    add_random_words(job, COUNT / sizeof(uint32_t) + 1);
    add_integer(job, COUNT);
    cover_line(job, BLOCKS * BLOCK);
}

static void launch(const struct job *job)
{
    uint32_t *block_bins = job->values[BLOCK_BINS].pointer;
    const uint8_t *data = job->values[DATA].pointer;
    int n = job->values[N].integer;
#pragma omp KERNEL(job) is_device_ptr(block_bins, data)
    {
        static uint32_t bins[BINS];
#pragma omp allocate(bins) allocator(omp_pteam_mem_alloc)
        int thread = ompx_thread_id_x(), size = ompx_block_dim_x();

        for (int bin = thread; bin < BINS; bin += size)
            bins[bin] = 0;
        ompx_sync_block_acq_rel();

        for (int i = global_id_x(); i < n; i += ompx_grid_dim_x() * size)
            __atomic_fetch_add(&bins[data[i]], 1, __ATOMIC_RELAXED);
        ompx_sync_block_acq_rel();

        for (int bin = thread; bin < BINS; bin += size)
            block_bins[ompx_block_id_x() * BINS + bin] = bins[bin];
    }
}

static bool check(const struct job *job)
{
    const uint32_t *block_bins = job->values[BLOCK_BINS].pointer;
    const uint8_t *data = job->values[DATA].pointer;
    uint32_t want[BLOCKS * BINS] = {0};
    for (int i = 0; i < COUNT; i++)
        want[i / BLOCK % BLOCKS * BINS + data[i]]++;
    for (int i = 0; i < BLOCKS * BINS; i++)
        if (!is_close(i, block_bins[i], want[i], 0))
            return false;
    return true;
}

const struct workload histogram_workload = {"histogram", prepare, launch, check, .opencl_twin = "histogram"};
