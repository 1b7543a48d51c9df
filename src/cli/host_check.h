/* What --check adds to a compilation of host code. */
#ifndef HEDDLE_CLI_HOST_CHECK_H
#define HEDDLE_CLI_HOST_CHECK_H

#include "cli/arguments.h"
#include "cli/commands.h"

/* Asking for remarks, even from no pass, makes clang keep the source lines. */
static inline void add_host_check(struct command_line *line)
{
    line_add(line, format_or_die("-fpass-plugin=%s/heddle-host-pass.so", private_folder()));
    line_add(line, "-Rpass=^$");
}

#endif
