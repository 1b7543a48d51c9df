/* The arguments of a kernel that turns one image of floats into another. */
#ifndef HEDDLE_BENCH_WORKLOADS_IMAGE_H
#define HEDDLE_BENCH_WORKLOADS_IMAGE_H

#include "workload.h"

enum { COLUMNS = 3000, ROWS = 2004 };
enum { OUT, IN, WIDTH, HEIGHT };

static inline void prepare_image(struct job *job)
{
    add_output(job, sizeof(float[ROWS][COLUMNS]));
    add_random_floats(job, ROWS * COLUMNS, -1, 1);
    add_integer(job, COLUMNS);
    add_integer(job, ROWS);
    cover_plane(job, COLUMNS, ROWS);
}

#endif
