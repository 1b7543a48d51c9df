/* An access to memory, as it is made and as it is remembered. */
#ifndef HEDDLE_CHECK_ACCESS_H
#define HEDDLE_CHECK_ACCESS_H

#include <string.h>

#include "check/state.h"

struct access {
    const char *address;
    uint64_t bytes;
    unsigned flags; /* heddle_access_flag bits */
    const struct heddle_site *site;
    const void *fresh; /* what a write stores, or null if that is not known */
};

static inline bool is_silent(const struct access *access)
{
    return access->fresh && memcmp(access->fresh, access->address, access->bytes) == 0;
}

enum { SITE_BITS = 18 };

struct record {
    uint32_t time;
    uint32_t thread : 11, site : SITE_BITS, is_write : 1, meets_atomics : 1, is_loose : 1;
};

#endif
