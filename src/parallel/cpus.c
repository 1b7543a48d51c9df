#include "parallel/cpus.h"

#include <stdatomic.h>
#include <sys/param.h>

#include "base/cgroup.h"
#include "base/threads.h"

static int count_usable_cpus(void)
{
    int by_affinity = count_process_cpus(), by_quota = cgroup_cpus(OWN_CGROUP_FILES);
    return by_affinity > 0 ? MIN(by_affinity, by_quota) : 1;
}

int heddle_usable_cpus(void)
{
    static atomic_int known;
    int cpus = atomic_load_explicit(&known, memory_order_relaxed);
    if (!cpus)
        atomic_store_explicit(&known, cpus = count_usable_cpus(), memory_order_relaxed);
    return cpus;
}
