/* Reading debug information, for which LLVM's C API has few accessors. */
#ifndef HEDDLE_COMPILER_SUPPORT_DEBUG_INFO_H
#define HEDDLE_COMPILER_SUPPORT_DEBUG_INFO_H

#include "compiler/ir/ir.h"

enum { SUBPROGRAM_NAME = 2 };

/* The string that is this operand of the node, or an empty one, from malloc. */
char *metadata_text(LLVMContextRef context, LLVMMetadataRef node, unsigned operand);

LLVMMetadataRef subprogram_around(LLVMContextRef context, LLVMMetadataRef scope);

/* From malloc. It is absolute unless clang was told to hide the folder. */
char *path_of_file(LLVMMetadataRef file);

#endif
