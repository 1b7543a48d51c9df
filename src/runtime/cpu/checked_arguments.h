/* An OpenCL kernel's arguments under the checker. Each `local` one gets margins of its own. A buffer that
 * lies in the program's own memory is copied into the checker's for the length of the launch. */
#ifndef HEDDLE_RUNTIME_CPU_CHECKED_ARGUMENTS_H
#define HEDDLE_RUNTIME_CPU_CHECKED_ARGUMENTS_H

#include "abi/opencl_image.h"
#include "check/check.h"
#include "runtime/runtime.h"

struct checked_arguments {
    uint64_t *slots;
    struct heddle_shared_variable *shared;
    size_t shared_count;
    uint64_t shared_end;
    struct loan *loans;
    size_t loan_count;
    struct heddle_opencl_image *images; /* for each parameter */
};

/* The checker's lock is held. Dynamic shared memory starts at `shared_start`. */
bool checked_arguments_open(struct checked_arguments *arguments, const struct heddle_kernel_info *kernel,
                            const struct heddle_launch *launch, int device, uint64_t shared_start);
/* Also after a failure to open them. */
void checked_arguments_close(struct checked_arguments *arguments, const struct heddle_kernel_info *kernel);

#endif
