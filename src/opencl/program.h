/* Programs. Whatever their binary type, their code is clang's bitcode, before any of Heddle's passes. */
#ifndef HEDDLE_OPENCL_PROGRAM_H
#define HEDDLE_OPENCL_PROGRAM_H

#include <pthread.h>

#include "opencl/binary.h"
#include "opencl/context.h"

/* Guards the fields that are marked "locked", in all programs. It is never held while one is compiled. */
extern pthread_mutex_t programs_lock;

struct _cl_program {
    struct object object;
    cl_context context;
    char *source; /* null unless it was made from source */
    /* Null unless it was made from SPIR-V. The second is locked, and has the values that its constants were
     * given. */
    uint32_t *spirv, *specialized;
    size_t spirv_bytes;
    bool is_linked; /* clLinkProgram made it */
    /* Locked. While there are kernels, the build stays as it is. */
    struct build build;
    unsigned kernel_count;
};

cl_program program_create(cl_context context);
void build_free(struct build *build);
/* Those that the source defines, in its order; null past the last. */
struct heddle_kernel *kernel_in(struct heddle_module *module, size_t index);

#endif
