/* One empty block: the cost of a launch. */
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

const struct workload launch_workload = {"launch", prepare, launch, NULL};
