/* Files that hold code, and who could change them. */
#ifndef HEDDLE_RUNTIME_FILES_H
#define HEDDLE_RUNTIME_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

#include "base/error.h"

/* Whether the file belongs to this user or to root. */
bool has_trusted_owner(const struct stat *status);
bool others_may_write(const char *path, const struct stat *status);

/* From malloc, with room for one more byte. Null unless it is a plain file that no other user can change. */
char *read_private_file(const char *path, size_t *bytes);

/* Makes a folder that only this user may enter, unless there is one. */
bool make_with_parents(const char *path, struct heddle_error *error);

/* Deletes a file, or a folder with all in it. */
void remove_tree(const char *path);

#endif
