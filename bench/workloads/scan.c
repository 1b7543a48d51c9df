/* Hillis and Steele's prefix sum within each block. */
#include "workload.h"

enum { COUNT = 4000037 };
enum { OUT, IN, SUMS, N };

static void prepare(struct job *job)
{
    add_output(job, sizeof(uint32_t[COUNT]));
    add_random_words(job, COUNT);
    add_shared(job, sizeof(uint32_t[BLOCK]));
    add_integer(job, COUNT);
    cover_line(job, COUNT);
}

static void launch(const struct job *job)
{
    uint32_t *out = job->values[OUT].pointer;
    const uint32_t *in = job->values[IN].pointer;
    int n = job->values[N].integer;
#pragma omp KERNEL(job) is_device_ptr(out, in) ompx_dyn_cgroup_mem(job -> arguments[SUMS].bytes)
    {
        uint32_t *sums = llvm_omp_target_dynamic_shared_alloc();
        int i = global_id_x(), thread = ompx_thread_id_x(), size = ompx_block_dim_x();

        sums[thread] = i < n ? in[i] : 0;
        ompx_sync_block_acq_rel();

        for (int offset = 1; offset < size; offset <<= 1) {
            uint32_t left = thread >= offset ? sums[thread - offset] : 0;
            ompx_sync_block_acq_rel();
            sums[thread] += left;
            ompx_sync_block_acq_rel();
        }
        if (i < n)
            out[i] = sums[thread];
    }
}

static bool check(const struct job *job)
{
    const uint32_t *out = job->values[OUT].pointer, *in = job->values[IN].pointer;
    for (int i = 0; i < COUNT; i++)
        if (!is_close(i, out[i], in[i] + (i % BLOCK ? out[i - 1] : 0), 0))
            return false;
    return true;
}

const struct workload scan_workload = {"scan", prepare, launch, check, .opencl_twin = "scan"};
