/* Reading the file that abi/manifest.h describes. */
#ifndef HEDDLE_RUNTIME_MANIFEST_H
#define HEDDLE_RUNTIME_MANIFEST_H

#include <stdbool.h>
#include <stddef.h>

#include "abi/manifest.h"

/* Points into the file's content. */
struct manifest {
    const struct heddle_manifest_header *header;
    const struct heddle_manifest_variable *variables;
    const struct heddle_manifest_kernel *kernels;
    const struct heddle_manifest_segment *segments;
    const struct heddle_manifest_relocation *relocations;
    const struct heddle_manifest_parameter *parameters;
    const char *text;
};

/* False if anything in it lies outside the file or the globals. `content` is aligned as malloc aligns. */
bool manifest_parse(const char *content, size_t bytes, struct manifest *manifest);

static inline enum heddle_language manifest_language_of(const struct heddle_manifest_kernel *kernel)
{
    return kernel->flags & HEDDLE_KERNEL_OPENCL ? HEDDLE_LANGUAGE_OPENCL
                                                : kernel->flags >> HEDDLE_KERNEL_LANGUAGE_SHIFT;
}

/* Those in a bundle of an earlier release may not. */
static inline bool manifest_lists_parameters(const struct heddle_manifest_kernel *kernel)
{
    return kernel->flags & (HEDDLE_KERNEL_OPENCL | HEDDLE_KERNEL_LISTS_PARAMETERS);
}

/* For messages: its name if the compiler knew no place. */
const char *manifest_location_of(const struct manifest *manifest,
                                 const struct heddle_manifest_kernel *kernel);

#endif
