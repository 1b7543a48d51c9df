/* What clang has put in one executable or shared library. */
#ifndef HEDDLE_OPENMP_BINARY_H
#define HEDDLE_OPENMP_BINARY_H

#include <stdbool.h>

#include "openmp/clang_abi.h"

struct binary {
    const struct offload_binary *original;
    const struct offload_entry *entries, *entries_end;
    bool has_variables;
    bool requires_unified_memory;
};

#define for_each_entry(entry, binary) \
    for (const struct offload_entry *(entry) = (binary)->entries; (entry) < (binary)->entries_end; (entry)++)

struct binary binary_read(const struct offload_binary *original);

bool entry_is_kernel(const struct offload_entry *entry);
bool entry_is_variable(const struct offload_entry *entry);

/* The file's name, for messages. */
const char *binary_file(const struct binary *binary);
bool binary_is_executable(const struct binary *binary);

/* The program ends if there is only native GPU code. */
const struct offload_image *binary_bitcode(const struct binary *binary);
/* Whether the kernel of that name is `ompx_bare`. */
bool binary_kernel_is_bare(const struct binary *binary, const char *name);

#endif
