/* Coverage of device code. clang instruments only the host's, so its front end is told to mark the device's
 * too, and `heddle-compile cover` makes of that some bitcode for the host's object. */
#ifndef HEDDLE_CLI_COVERAGE_H
#define HEDDLE_CLI_COVERAGE_H

#include "cli/arguments.h"

/* Both take the options of clang's driver. The first is for gcov alone. */
bool asks_for_arcs(const struct command_line *options);
bool asks_for_coverage(const struct command_line *options);

/* For an object of this name. It is absolute, as the program may run anywhere. */
const char *stem_for_arcs(const char *object);

/* Adds the front end's options for the files of gcov, which are the stem with their endings. Each comes after
 * `escape`, unless that is null. */
void add_arc_files(struct command_line *line, const char *escape, const char *stem);
/* The same for the device's side. `stem` is the host's, or null for llvm-cov. */
void add_device_coverage(struct command_line *line, const char *escape, const char *stem);

struct command_line command_to_cover(const char *device_code, const char *for_host);

/* Does what this command of clang's for OpenMP would, and ends the program. It returns if there is no device
 * code to make. */
void build_with_coverage(const struct command_line *driver);

#endif
