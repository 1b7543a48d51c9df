/* Where the kernel cache lives. Code is loaded from there, so no other user may be able to change it. */
#ifndef HEDDLE_RUNTIME_CACHE_DIRECTORY_H
#define HEDDLE_RUNTIME_CACHE_DIRECTORY_H

#include <stddef.h>

#include "base/settings.h"

/* The directory of the settings if it is usable, else a temporary one: a path with no links, from malloc. */
char *cache_directory_choose(const struct heddle_settings *settings, struct heddle_error *error);

/* The directory of the settings if that can only be read, and else null. */
const char *cache_directory_read_only(void);

/* Checks a chosen directory again, and makes it anew if it has been removed. The error is only the cause. */
bool cache_directory_revisit(const char *directory, struct heddle_error *error);

/* Null if the directory can take a file of this size and a compiler's results, or if no other can. Else a
 * temporary one that can, from malloc. */
char *cache_directory_with_room(const char *directory, size_t bytes);

#endif
