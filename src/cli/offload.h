/* What the compilers for OpenMP have in common. */
#ifndef HEDDLE_CLI_OFFLOAD_H
#define HEDDLE_CLI_OFFLOAD_H

#include "cli/arguments.h"

/* Whether the option chooses an OpenMP library or a GPU, which is ours to do. */
bool chooses_offload(const char *option);
bool names_an_input(const struct command_line *line);
void add_runtime(struct command_line *line);
void refuse_impossible(const struct command_line *user);

#endif
