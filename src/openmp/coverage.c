/* What the host's part of code for coverage calls. See abi/counts.h. */
#include "runtime/runtime.h"

HEDDLE_EXPORT void __heddle_add_counters(const struct heddle_counters *counters)
{
    heddle_counters_add(counters);
}

HEDDLE_EXPORT void __heddle_remove_counters(const struct heddle_counters *counters)
{
    heddle_counters_remove(counters);
}
