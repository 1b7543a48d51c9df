/* The bytes that commands have read and written, for as long as the host has not waited for them. */
#ifndef HEDDLE_CHECK_HOST_FOOTPRINTS_H
#define HEDDLE_CHECK_HOST_FOOTPRINTS_H

#include "check/host/commands.h"
#include "check/objects.h"

/* A region that maps a variable for itself copies all of it, though its kernel may use only a part, and two
 * such regions share one copy if they overlap in time. So between two of them it is the kernels' accesses
 * that count, at the addresses of the host's variable. */
enum footprint_role { TOUCHES_DIRECTLY, COPIES_FOR_REGION, TOUCHES_THROUGH_REGION, IS_HOST_ACCESS };

struct footprint {
    const char *begin, *end;
    enum footprint_role role;
    int device; /* matters only through a region */
    bool writes, is_atomic;

    /* The rest is only of one that is kept. */
    uint8_t *bits; /* one for each byte, from malloc; null if all are set */
    struct stamp stamp;
    bool is_kernels;
    bool has_released; /* the kernel may have handed its results on, through a flag */
    struct origin origin;
    struct footprint *prev, *next;
};

bool footprints_conflict(const struct footprint *a, const struct footprint *b);
bool footprint_has(const struct footprint *footprint, const char *begin, const char *end);

/* Those that nothing orders before the calling thread's present, one after another, from null on. */
const struct footprint *next_unordered(const struct footprint *previous, const struct vector_clock *present);
/* The latest of them that races with this one, or null. */
const struct footprint *find_rival(const struct footprint *access);

/* For the running command, if there is one. It takes over the bits and the origin. */
void keep_footprint(struct footprint footprint);
void drop_joined_footprints(void);
/* The addresses may be given out again. */
void drop_footprints_in(const char *begin, const char *end);

#endif
