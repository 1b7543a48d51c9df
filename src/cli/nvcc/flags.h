/* What the command lines of nvcc and hipcc have in common. */
#ifndef HEDDLE_CLI_NVCC_FLAGS_H
#define HEDDLE_CLI_NVCC_FLAGS_H

#include <string.h>

#include "cli/arguments.h"

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Makefiles name the headers of a CUDA toolkit or of ROCm, which would come before ours. */
bool is_toolkits_include_folder(const char *folder);
/* Whether a flag of the host's compiler changes macros or the layout of types, on which the two passes have
 * to agree. */
bool concerns_both_sides(const char *flag);

/* As a shell would split it. */
struct command_line words_of(const char *text);
void add_from_environment(struct command_line *line, const char *name);

#endif
