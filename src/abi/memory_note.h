/* What a piece of device memory is for. Front ends say so, and only the checker listens. */
#ifndef HEDDLE_ABI_MEMORY_NOTE_H
#define HEDDLE_ABI_MEMORY_NOTE_H

#include <stdbool.h>
#include <stddef.h>

/* Any but the first two may be null, which leaves what was said before. */
struct heddle_memory_note {
    void *begin; /* the rest of its allocation is out of bounds */
    size_t bytes;
    const char *name;
    const char *mapped_at; /* "file:line" */
    const void *host;      /* of which it is the copy */
    const void *host_base; /* the start of the host's array, as far as the directive knows */
    bool is_for_region;    /* it lasts for one target region */
    bool is_constant;
};

#endif
