/* Finds the placeholders in a linked object, for abi/placement.h. */
#ifndef HEDDLE_COMPILER_CPU_PLACEMENT_SITES_H
#define HEDDLE_COMPILER_CPU_PLACEMENT_SITES_H

#include <llvm-c/ExternC.h>
#include <stdbool.h>
#include <stdio.h>

LLVM_C_EXTERN_C_BEGIN

/* Writes all that follows the object, which is nothing if it has no placeholder. False if that fails. */
bool write_placement_sites(const void *object, size_t bytes, FILE *stream);

LLVM_C_EXTERN_C_END

#endif
