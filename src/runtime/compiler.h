/* The compiler, a program of its own that lies beside the runtime's library. */
#ifndef HEDDLE_RUNTIME_COMPILER_H
#define HEDDLE_RUNTIME_COMPILER_H

#include "runtime/tool.h"

enum { COMPILER_MAX_OPTIONS = 12 };

bool compiler_identify(struct tool_identity *identity, struct heddle_error *error);

/* Runs `heddle-compile OPTIONS... INPUT OUTPUT` to its end. A null ends the options. */
bool compiler_run(const char *const *options, const char *input, const char *output, const char *subject,
                  struct heddle_error *error);

#endif
