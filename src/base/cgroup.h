/* The limits of the process's control groups. Each is the tightest among those groups and their parents. */
#ifndef HEDDLE_BASE_CGROUP_H
#define HEDDLE_BASE_CGROUP_H

#include <stdint.h>

struct cgroup_files {
    const char *membership;
    const char *mount;
};

#define OWN_CGROUP_FILES ((struct cgroup_files){"/proc/self/cgroup", "/sys/fs/cgroup"})

/* The CPU quota, rounded up to whole CPUs, or INT_MAX. */
int cgroup_cpus(struct cgroup_files files);

/* In bytes, or INT64_MAX. */
int64_t cgroup_memory(struct cgroup_files files);

#endif
