/* A cut: what the compiler makes of a module, once. It has the manifest, and for each kernel a slice, which
 * is a module of its own with all that the kernel reaches. A kernel is compiled from its slice alone, so the
 * hash of that is its key in the cache. Only the cache holds cuts, so the format may change.
 *
 * Kernels that reach much of the same code would make a cut many times as large as its module. So it ends at
 * a limit, and the runtime asks for another that starts with the kernel that it lacks.
 *
 * The file is the header, the manifest, and then for each slice its head, lines, folders, name and bitcode.
 * Zeros fill each of these parts up to a multiple of 8 bytes. */
#ifndef HEDDLE_ABI_CUT_H
#define HEDDLE_ABI_CUT_H

#include <stdint.h>

enum { HEDDLE_CUT_ALIGNMENT = 8 };

struct heddle_cut_header {
    uint64_t manifest_bytes;
    uint64_t first_kernel; /* its index in the manifest; the slices are of the kernels from there on */
    uint64_t slice_count;
};

struct heddle_slice_head {
    uint64_t hash[2];      /* of the bitcode, and of how many earlier slices have the same */
    uint64_t line_count;   /* see abi/placement.h; each is a uint32_t */
    uint64_t folder_bytes; /* each has its terminator */
    uint64_t name_bytes;   /* of the kernel's name in the bitcode, with its terminator */
    uint64_t bitcode_bytes;
};

#endif
