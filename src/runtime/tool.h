/* Runs other programs without disturbing the one that the runtime is part of. */
#ifndef HEDDLE_RUNTIME_TOOL_H
#define HEDDLE_RUNTIME_TOOL_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

enum { TOOL_REFUSED = 1 };

/* As a shell has them. A signal's number is added to the last. */
enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL = 128 };

static inline bool is_status_of_failed_start(int status)
{
    return status == STATUS_CANNOT_RUN || status == STATUS_NOT_FOUND;
}

struct tool_outcome {
    int status;    /* as a shell reports it; -1 if the shell did not live to */
    char *printed; /* on both streams; from malloc */
};

/* A null ends the command. `input` is a file for standard input, or null. It fails unless the program ran and
 * ended by itself, with whatever status, or crashed. If it takes long, a terminal is told that the program is
 * compiling `subject`, unless that is null. */
bool tool_run(const char *const *command, const char *input, const char *subject,
              struct tool_outcome *outcome, struct heddle_error *error);

/* The same, in a process group of its own. `*process_group` is that one's number while it runs, and else 0.
 */
bool tool_run_apart(const char *const *command, _Atomic pid_t *process_group, struct tool_outcome *outcome,
                    struct heddle_error *error);

/* "exit status 3", or the name of a signal. */
void tool_describe_end(int status, char *text, size_t room);

#endif
