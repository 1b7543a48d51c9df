/* Each block sorts twice as many keys as it has threads, in shared memory. */
#include <stdlib.h>
#include <string.h>

#include "workload.h"

enum { RUN = 2 * BLOCK, COUNT = 2048 * RUN };
enum { OUT, IN, KEYS };

static void prepare(struct job *job)
{
    add_output(job, sizeof(uint32_t[COUNT]));
    add_random_words(job, COUNT);
    add_shared(job, sizeof(uint32_t[RUN]));
    cover_line(job, COUNT / 2);
}

static void launch(const struct job *job)
{
    uint32_t *out = job->values[OUT].pointer;
    const uint32_t *in = job->values[IN].pointer;
#pragma omp KERNEL(job) is_device_ptr(out, in) ompx_dyn_cgroup_mem(job -> arguments[KEYS].bytes)
    {
        uint32_t *keys = llvm_omp_target_dynamic_shared_alloc();
        int thread = ompx_thread_id_x(), size = ompx_block_dim_x();
        int first = ompx_block_id_x() * 2 * size + thread;

        keys[thread] = in[first];
        keys[thread + size] = in[first + size];
        ompx_sync_block_acq_rel();

        for (int run = 2; run <= 2 * size; run <<= 1) {
            for (int stride = run / 2; stride > 0; stride >>= 1) {
                int low = 2 * thread - (thread & (stride - 1));
                bool ascending = (low & run) == 0;
                uint32_t a = keys[low], b = keys[low + stride];
                if ((a > b) == ascending) {
                    keys[low] = b;
                    keys[low + stride] = a;
                }
                ompx_sync_block_acq_rel();
            }
        }
        out[first] = keys[thread];
        out[first + size] = keys[thread + size];
    }
}

static int compare_keys(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool check(const struct job *job)
{
    const uint32_t *out = job->values[OUT].pointer, *in = job->values[IN].pointer;
    for (int first = 0; first < COUNT; first += RUN) {
        uint32_t want[RUN];
        qsort(memcpy(want, in + first, sizeof want), RUN, sizeof *want, compare_keys);
        for (int i = 0; i < RUN; i++)
            if (!is_close(first + i, out[first + i], want[i], 0))
                return false;
    }
    return true;
}

const struct workload bitonic_workload = {"bitonic", prepare, launch, check, .opencl_twin = "bitonic"};
