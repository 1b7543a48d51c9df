/* A file of the reports that `heddle check` is to keep quiet about. */
#ifndef HEDDLE_CLI_SUPPRESSIONS_H
#define HEDDLE_CLI_SUPPRESSIONS_H

#include <jansson.h>
#include <stdbool.h>

/* Adds the file's rules to an array. Any mistake in it ends the program. */
void read_suppressions(json_t *rules, const char *path);
bool is_suppressed(const json_t *rules, const json_t *report);

/* The bit of the kind with this name, however it is spelled. `source` says in the refusal where the name is
 * from. */
unsigned parse_kind(const char *source, char *name);

#endif
