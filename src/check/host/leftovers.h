/* Bytes of the host's that a mapping has left wrong. That is a bug only if the host goes on to read them,
 * which only a program that is compiled with --check shows. */
#ifndef HEDDLE_CHECK_HOST_LEFTOVERS_H
#define HEDDLE_CHECK_HOST_LEFTOVERS_H

#include "check/objects.h"

/* A stretch of the object has been copied to the host, with bytes that nothing has written. */
void leave_unwritten(const struct object *object, uint64_t offset, uint64_t bytes);
/* The object is unmapped, with changes that were not copied back. */
void leave_outdated(const struct object *object);

void overwrite_leftovers(const char *begin, uint64_t bytes);
void read_leftovers(const char *begin, uint64_t bytes, const char *place);

#endif
