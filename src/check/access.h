/* An access to memory, as it is made and as it is remembered. */
#ifndef HEDDLE_CHECK_ACCESS_H
#define HEDDLE_CHECK_ACCESS_H

#include "check/state.h"

struct access {
    const char *address;
    uint64_t bytes;
    unsigned flags; /* heddle_access_flag bits */
    const struct heddle_site *site;
    const void *fresh; /* what a write stores, or null if that is not known */
};

enum { SITE_BITS = 19 };

struct record {
    uint32_t time;
    uint32_t thread : 11, site : SITE_BITS, is_write : 1, meets_atomics : 1;
};

#endif
