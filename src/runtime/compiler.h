/* The compiler, a program of its own that lies in heddle/ beside the runtime's library. */
#ifndef HEDDLE_RUNTIME_COMPILER_H
#define HEDDLE_RUNTIME_COMPILER_H

#include <stdint.h>

#include "base/error.h"

enum { COMPILER_MAX_OPTIONS = 12 };

/* Changes whenever the compiler is rebuilt or replaced. */
struct compiler_identity {
    uint64_t inode;
    uint64_t bytes;
    uint64_t modified_seconds;
    uint64_t modified_nanoseconds;
};

bool compiler_identify(struct compiler_identity *identity, struct heddle_error *error);

/* Runs `heddle-compile OPTIONS... INPUT OUTPUT` to its end. A null ends the options. */
bool compiler_run(const char *const *options, const char *input, const char *output,
                  struct heddle_error *error);

#endif
