/* A launch that a kernel asks for. The host runs it once that kernel has ended. */
#ifndef HEDDLE_ABI_CHILD_LAUNCH_H
#define HEDDLE_ABI_CHILD_LAUNCH_H

#include <stdint.h>

struct heddle_child_launch {
    /* The kernel's name and its zero, and then for each parameter a byte with the logarithm of its alignment.
     */
    const char *kernel;
    const char *arguments;
    uint32_t grid[3], block[3];
    uint32_t shared_bytes;
    uint32_t is_tail; /* it comes after all others of the same parent */
};

/* It copies what it needs, on any thread, and gives 0 or the language's code of an error. */
struct heddle_launcher {
    uint32_t (*take)(struct heddle_launcher *launcher, const struct heddle_child_launch *child);
};

#endif
