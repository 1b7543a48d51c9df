/* The compiler, a program of its own that lies beside the runtime's library. */
#ifndef HEDDLE_RUNTIME_COMPILER_H
#define HEDDLE_RUNTIME_COMPILER_H

#include <xxhash.h>

#include "runtime/tool.h"

enum { COMPILER_MAX_OPTIONS = 18 };

bool compiler_identify(XXH128_hash_t *identity, struct heddle_error *error);

/* Runs `heddle-compile OPTIONS... INPUT OUTPUT` to its end. A null ends the options. The subject and the
 * process group are as in runtime/tool.h, and may be null. */
bool compiler_run(const char *const *options, const char *input, const char *output, const char *subject,
                  _Atomic pid_t *process_group, struct heddle_error *error);

#endif
