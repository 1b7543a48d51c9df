/* The memory that a host thread keeps between launches, so that a warm launch allocates nothing. */
#ifndef HEDDLE_RUNTIME_CPU_WORKSPACE_H
#define HEDDLE_RUNTIME_CPU_WORKSPACE_H

#include "runtime/cpu/stacks.h"

struct workspace {
    struct stacks block_stacks;     /* large ones, for the SIMD engine's blocks and what they call */
    struct stacks fiber_stacks;     /* one for each thread that needs it */
    void *signal_stack;             /* if the thread had none of its own */
    struct share *volatile running; /* for what follows a crash; null between launches */
    char *block_memory;
    size_t block_memory_bytes;
};

/* The calling thread's, with at least that much block memory, or null. It ends with the thread. */
struct workspace *workspace_get(size_t block_memory_bytes);
/* Null if it has none yet. A signal handler may call this. It may not read a thread-local variable: in a
 * library from dlopen, a thread's first use of one calls malloc. */
struct workspace *workspace_find(void);

#endif
