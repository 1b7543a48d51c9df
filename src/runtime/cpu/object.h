/* A kernel's shared object, loaded into the process. */
#ifndef HEDDLE_RUNTIME_CPU_OBJECT_H
#define HEDDLE_RUNTIME_CPU_OBJECT_H

#include "abi/check.h"
#include "abi/kernel.h"
#include "runtime/images.h"

struct kernel_object {
    void *library; /* from dlopen */
    struct heddle_kernel_descriptor descriptor;
    const struct heddle_check_descriptor *checks; /* null unless it is instrumented */
};

/* The error does not name the kernel. */
bool object_open(const struct image *image, struct kernel_object *object, struct heddle_error *error);
void object_close(struct kernel_object *object);

#endif
