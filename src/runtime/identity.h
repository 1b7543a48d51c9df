/* Tells one build of a program or a library from another, for the cache's keys. */
#ifndef HEDDLE_RUNTIME_IDENTITY_H
#define HEDDLE_RUNTIME_IDENTITY_H

#include <xxhash.h>

#include "base/error.h"

/* The same build has the same identity wherever it is installed, so a cache can be restored on another
 * machine. The error calls the file a compiler. */
bool identify_file(const char *path, XXH128_hash_t *identity, struct heddle_error *error);

#endif
