/* A kernel, and the variants of it that have been compiled for its launches. */
#ifndef HEDDLE_RUNTIME_KERNEL_H
#define HEDDLE_RUNTIME_KERNEL_H

#include "runtime/device.h"

/* What the kernels of one module have in common. */
struct kernel_home {
    struct heddle_device *device;
    struct module_code code;
    char *globals;
};

struct heddle_kernel {
    struct heddle_kernel_info info;
    struct kernel_home *home;
    /* Newest first. The list only grows, and a variant never changes once it is on it. */
    struct variant *_Atomic variants;
};

/* No launch may be in flight. */
void kernel_unload_variants(struct heddle_kernel *kernel);

#endif
