/* One way of running a workload. Each runs in a process of its own, since drivers do not get on in one. */
#ifndef HEDDLE_BENCH_CONTENDER_H
#define HEDDLE_BENCH_CONTENDER_H

#include <sys/types.h>

#include "workload.h"

enum { LABEL_BYTES = 32 };

struct contender {
    char label[LABEL_BYTES];
    enum { ON_DEVICE, ON_HOST, ON_CUDA, ON_OPENCL } place;
    const char *driver; /* an .icd file or a library */
    const char *index_type;
    const char *language; /* on CUDA's runtime, as is the next */
    const void *(*find_twin)(const char *name);
    char *setting; /* VARIABLE=VALUE, or null */
    bool is_peer;
};

/* Fills in the label. False if the driver has no CPU device. */
bool identify_driver(struct contender *contender);

/* Its language, or an OpenCL kernel's type for ids. */
static inline const char *spelling_of(const struct contender *contender)
{
    if (contender->place == ON_OPENCL)
        return contender->index_type;
    return contender->place == ON_CUDA ? contender->language : "OpenMP";
}

bool can_run(const struct contender *contender, const struct workload *workload);

struct entry {
    pid_t process;
    int channel;
};

/* Starts the process. False, with the process gone, unless its result is right. */
bool enter(struct entry *entry, const struct contender *contender, const struct workload *workload,
           const struct job *job);
/* The median time of some launches, in seconds. */
double take_turn(const struct entry *entry);
void withdraw(const struct entry *entry);

/* Leaves the times sorted. */
double median(double *times, int count);

#endif
