/* Running a program with Heddle as its only OpenCL platform. A null ends each command. */
#ifndef HEDDLE_CLI_RUN_H
#define HEDDLE_CLI_RUN_H

#include "runtime/tool.h"

/* In this program's place. It returns only if that fails, with the status of a failed start. */
int execute(char **command);

/* In a child process, whose end it reports and returns as a shell would. Meanwhile it calls `tick`, unless
 * that is null, several times a second. */
int run_and_wait(char **command, void (*tick)(void *state), void *state);

#endif
