#include "base/limits.h"

#include <stdio.h>
#include <sys/resource.h>

struct limit_text describe_memory_limit(void)
{
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY}, data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    struct limit_text limit = {""};
    if (data.rlim_cur < space.rlim_cur)
        snprintf(limit.text, sizeof limit.text, "ulimit -d allows only %lu MiB of data", data.rlim_cur >> 20);
    else if (space.rlim_cur != RLIM_INFINITY)
        snprintf(limit.text, sizeof limit.text, "ulimit -v allows only %lu MiB of address space",
                 space.rlim_cur >> 20);
    return limit;
}
