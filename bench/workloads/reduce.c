/* One sum for each block, by a tree in shared memory. */
#include "workload.h"

enum { COUNT = 4000037 };
enum { SUMS, IN, PARTIAL, N };

static void prepare(struct job *job)
{
    cover_line(job, COUNT);
    add_output(job, job->grid[0] * sizeof(float));
    add_random_floats(job, COUNT, 0, 1);
    add_shared(job, sizeof(float[BLOCK]));
    add_integer(job, COUNT);
}

static void launch(const struct job *job)
{
    float *sums = job->values[SUMS].pointer;
    const float *in = job->values[IN].pointer;
    int n = job->values[N].integer;
#pragma omp KERNEL(job) is_device_ptr(sums, in) ompx_dyn_cgroup_mem(job -> arguments[PARTIAL].bytes)
    {
        float *partial = llvm_omp_target_dynamic_shared_alloc();
        int i = global_id_x(), thread = ompx_thread_id_x();

        partial[thread] = i < n ? in[i] : 0;
        ompx_sync_block_acq_rel();

        for (int stride = ompx_block_dim_x() / 2; stride > 0; stride >>= 1) {
            if (thread < stride)
                partial[thread] += partial[thread + stride];
            ompx_sync_block_acq_rel();
        }
        if (thread == 0)
            sums[ompx_block_id_x()] = partial[0];
    }
}

static bool check(const struct job *job)
{
    const float *sums = job->values[SUMS].pointer, *in = job->values[IN].pointer;
    for (int block = 0; block < job->grid[0]; block++) {
        double want = 0;
        for (int i = block * BLOCK; i < (block + 1) * BLOCK && i < COUNT; i++)
            want += in[i];
        if (!is_close(block, sums[block], want, 1e-6 * want))
            return false;
    }
    return true;
}

const struct workload reduce_workload = {"reduce", prepare, launch, check, .opencl_twin = "reduce"};

/* The same in plain OpenMP, in the style of a GPU. */
static void launch_teams(const struct job *job)
{
    float *sums = job->values[SUMS].pointer;
    const float *in = job->values[IN].pointer;
    int n = job->values[N].integer;
#pragma omp target teams num_teams(job->grid[0]) thread_limit(job -> block[0]) is_device_ptr(sums, in)
    {
        float partial[BLOCK];
#pragma omp parallel
        {
            int t = omp_get_thread_num(), i = omp_get_team_num() * omp_get_num_threads() + t;
            partial[t] = i < n ? in[i] : 0;
#pragma omp barrier
            for (int stride = omp_get_num_threads() / 2; stride > 0; stride >>= 1) {
                if (t < stride)
                    partial[t] += partial[t + stride];
#pragma omp barrier
            }
            if (t == 0)
                sums[omp_get_team_num()] = partial[0];
        }
    }
}

const struct workload team_reduce_workload = {"team_reduce", prepare, launch_teams, check,
                                              .opencl_twin = "reduce"};
