/* What an OpenCL program's kernels say of themselves. */
#ifndef HEDDLE_COMPILER_OPENCL_SIGNATURES_H
#define HEDDLE_COMPILER_OPENCL_SIGNATURES_H

#include "compiler/compilation.h"

#define OPENCL_PRINTF "__heddle_opencl_printf"

/* Of a kernel in any language. */
struct heddle_manifest_parameter describe_parameter(const struct compilation *compilation,
                                                    LLVMValueRef kernel, unsigned index, char **text);

/* Whether the launch's slot holds the address of the parameter's value, and not the value. */
bool is_passed_by_address(const struct compilation *compilation, LLVMValueRef kernel, unsigned parameter);

/* Fills in OpenCL's part of the entry, and marks the kernel with the size of its sub-groups. */
void describe_opencl_kernel(const struct compilation *compilation, LLVMValueRef kernel,
                            struct heddle_manifest_kernel *entry,
                            const struct heddle_manifest_parameter *parameters, char **text);

/* Adds what the kernel's code shows: the memory that it takes, and whether it prints or sees its groups. */
void survey_kernel(const struct compilation *compilation, LLVMValueRef kernel,
                   struct heddle_manifest_kernel *entry);

#endif
