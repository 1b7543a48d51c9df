/* Members of a struct that one directive maps share an allocation, since device code reaches them through one
 * base. But each comes and goes by its own counts, and what lies between them is not present. These functions
 * take any mapping, and treat an ordinary one as a single part. */
#ifndef HEDDLE_OPENMP_PARTS_H
#define HEDDLE_OPENMP_PARTS_H

#include "openmp/mapping.h"

/* One that is not held is absent, and waits to be cleared away. */
struct part {
    uintptr_t begin, end;
    struct counts counts;
    uint64_t created_by; /* a directive's serial number */
};

/* What one item of a directive does with a range. An empty range stands for the part that it points into. */
struct claim {
    char *begin;
    size_t bytes;
    uint64_t type;   /* map_type bits */
    uint64_t serial; /* of the directive */
};

void parts_enter(struct mapping *mapping, struct claim claim);
void parts_release(struct mapping *mapping, struct claim claim);

bool parts_are_held(const struct mapping *mapping);
/* Whether any of the range, which lies in the mapping, is present. */
bool parts_have(const struct mapping *mapping, const void *begin, size_t bytes);
/* The highest count. */
uint64_t parts_count(const struct mapping *mapping);

/* With MAP_ALWAYS all that is present is due to be copied, and otherwise what has just come or gone. */
bool parts_are_due(const struct mapping *mapping, enum direction direction, struct claim claim);
/* Some of the range has to be due. */
void parts_copy(struct heddle_device *device, const struct mapping *mapping, enum direction direction,
                struct claim claim);

#endif
