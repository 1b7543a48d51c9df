/* What the running launch does to each object in global memory, and whether that races with other commands.
 */
#ifndef HEDDLE_CHECK_HOST_USAGE_H
#define HEDDLE_CHECK_HOST_USAGE_H

#include "check/host/footprints.h"

enum usage_kind { USAGE_READ, USAGE_WRITE, USAGE_ATOMIC_WRITE, USAGE_KINDS };

struct usage {
    struct object *object;
    const char *start; /* of the object, as footprints have it */
    const struct footprint **rivals;
    size_t rival_count;
    bool is_kept; /* a later command, or the host, could race with it */
    bool is_read, is_written;
    struct bitmap {
        uint8_t *bits;
        uint64_t first, end; /* of the bytes that it has */
    } bytes[USAGE_KINDS];
    struct usage *next;
};

struct usage *begin_usage(struct object *object);

static inline struct usage *usage_of(struct object *object)
{
    return object->usage ? object->usage : begin_usage(object);
}

/* Whether it matters which bytes are used. */
static inline bool needs_bytes(const struct usage *usage)
{
    return usage->is_kept || usage->rival_count;
}

/* Both take heddle_access_flag bits. A write that changes nothing has no rival among other writes. */
const struct footprint *usage_rival(const struct usage *usage, uint64_t offset, uint64_t bytes,
                                    unsigned flags, bool is_silent);
void usage_add(struct usage *usage, uint64_t offset, uint64_t bytes, unsigned flags);

/* The launch's footprints and results stand. Or else it is going to run again. */
void keep_usages(void);
void forget_usages(void);

#endif
