/* The work-item functions for the host's version of a target region, which has one work-item. */
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define BY_DIMENSION(name, value)                              \
    HEDDLE_EXPORT size_t __ockl_get_##name(uint32_t dimension) \
    {                                                          \
        (void)dimension;                                       \
        return value;                                          \
    }

BY_DIMENSION(global_offset, 0)
BY_DIMENSION(global_id, 0)
BY_DIMENSION(local_id, 0)
BY_DIMENSION(group_id, 0)
BY_DIMENSION(global_size, 1)
BY_DIMENSION(local_size, 1)
BY_DIMENSION(enqueued_local_size, 1)
BY_DIMENSION(num_groups, 1)

HEDDLE_EXPORT uint32_t __ockl_get_work_dim(void)
{
    return 1;
}

HEDDLE_EXPORT size_t __ockl_get_global_linear_id(void)
{
    return 0;
}

HEDDLE_EXPORT size_t __ockl_get_local_linear_id(void)
{
    return 0;
}
