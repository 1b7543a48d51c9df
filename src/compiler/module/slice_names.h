/* The names in a slice. clang puts the source file's inode and the kernel's line into those of kernels and of
 * their regions, and numbers its helpers and constants through the whole file. */
#ifndef HEDDLE_COMPILER_MODULE_SLICE_NAMES_H
#define HEDDLE_COMPILER_MODULE_SLICE_NAMES_H

#include "compiler/ir/ir.h"

/* clang names a kernel __omp_offloading_DEVICE_FILE_FUNCTION_lLINE, with _COUNT after it if a line has many.
 */
struct kernel_name {
    const char *whole;
    const char *function; /* null for a name of another form */
    int function_length;
    unsigned line;
    const char *count; /* with its '_', or empty */
};

struct kernel_name parse_kernel_name(const char *name);

/* From malloc. `kernel` may have been given another line. */
char *name_in_slice(const char *name, bool is_private, const struct kernel_name *kernel);

#endif
