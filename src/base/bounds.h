/* The extents of arrays and ranges. */
#ifndef HEDDLE_BASE_BOUNDS_H
#define HEDDLE_BASE_BOUNDS_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Whether `length` items from `offset` on lie within `room`, however large the three are. */
static inline bool fits_within(uint64_t offset, uint64_t length, uint64_t room)
{
    return offset <= room && length <= room - offset;
}

#endif
