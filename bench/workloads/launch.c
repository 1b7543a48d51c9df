/* Empty kernels: the cost of a launch. */
#include "workload.h"

static void prepare(struct job *job)
{
    cover_line(job, BLOCK);
}

static void launch(const struct job *job)
{
#pragma omp KERNEL(job)
    {
    }
}

const struct workload launch_workload = {"launch", prepare, launch, NULL, .opencl_twin = "launch"};

static void launch_loop(const struct job *job)
{
    int count = job->block[0];
#pragma omp target teams distribute parallel for
    for (int i = 0; i < count; i++) {
    }
}

const struct workload empty_loop_workload = {"empty_loop", prepare, launch_loop, .check = NULL};

static void launch_target(const struct job *job)
{
    (void)job;
#pragma omp target
    {
    }
}

const struct workload empty_target_workload = {"empty_target", prepare, launch_target, .check = NULL};
