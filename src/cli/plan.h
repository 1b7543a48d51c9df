/* The jobs that clang's or flang's driver would run, for commands that have to step in between them. */
#ifndef HEDDLE_CLI_PLAN_H
#define HEDDLE_CLI_PLAN_H

#include "cli/arguments.h"

struct plan {
    const char *folder; /* for temporary files; it goes when this program ends */
    struct command_line *jobs;
    size_t count;
};

/* Shows what else the driver says, all of it or only its warnings, and ends the program after an error. */
struct plan ask_for_plan(const struct command_line *driver, bool shows_all);

/* With this program's own streams, but for standard output if `output` names a file. A failure ends the
 * program. */
void run_directly(struct command_line *command, const char *output);

#endif
