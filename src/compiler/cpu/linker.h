/* The linker, which makes a shared object of the machine code. It takes as long to start as a small kernel
 * does to compile, so it starts early and waits for its input on a pipe. It ends by itself if that never
 * comes. */
#ifndef HEDDLE_COMPILER_CPU_LINKER_H
#define HEDDLE_COMPILER_CPU_LINKER_H

#include <stddef.h>
#include <sys/types.h>

#include "compiler/target.h"

struct linker {
    pid_t process;
    int input, result, transcript;
};

struct linker linker_start(const struct target *target);

/* Returns a file in memory that holds the shared object. */
int linker_finish(struct linker *linker, const void *object, size_t bytes);

#endif
