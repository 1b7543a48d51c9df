/* What a build makes of a program, and that as a program binary. */
#ifndef HEDDLE_OPENCL_BINARY_H
#define HEDDLE_OPENCL_BINARY_H

#include "opencl/api.h"

/* What a build makes, all from malloc. */
struct build {
    cl_build_status status;
    cl_program_binary_type type;
    bool hides_arguments; /* from clGetKernelArgInfo */
    char *options, *log;
    char *bitcode;
    size_t bytes;
    struct heddle_module *module; /* of an executable that has been built */
};

size_t binary_size(const struct build *build);
void binary_write(const struct build *build, unsigned char *binary);
cl_int binary_read(const unsigned char *binary, size_t bytes, struct build *build);

#endif
