/* The latest accesses to each piece of memory, and whether a new one races with them. */
#ifndef HEDDLE_CHECK_RACES_H
#define HEDDLE_CHECK_RACES_H

#include "check/access.h"

/* The access lies within the object. */
void look_for_race(struct object *object, const struct access *access);
void forget_accesses(struct object *object);

#endif
