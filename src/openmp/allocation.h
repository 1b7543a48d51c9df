/* Host memory for the library's own records. The program ends if there is none. */
#ifndef HEDDLE_OPENMP_ALLOCATION_H
#define HEDDLE_OPENMP_ALLOCATION_H

#include <stdlib.h>

#include "base/text.h"

static inline void *allocated(void *memory)
{
    if (memory)
        return memory;
    struct heddle_error error;
    heddle_out_of_memory(&error);
    heddle_die("the OpenMP runtime cannot keep its records: %s", error.message);
}

static inline void *allocate_zeroed(size_t count, size_t bytes)
{
    return allocated(calloc(count ? count : 1, bytes));
}

static inline char *allocate_joined(const char *name, const char *suffix)
{
    return allocated(heddle_format(&(struct heddle_error){0}, "%s%s", name, suffix));
}

#endif
