/* The bitcode that the compiler carries. */
#ifndef HEDDLE_COMPILER_KERNEL_LIBRARIES_H
#define HEDDLE_COMPILER_KERNEL_LIBRARIES_H

#include "compiler/compilation.h"

enum library {
    LIBRARY_DIRECT,
    LIBRARY_STATE_MACHINE,
    LIBRARY_CPU,
    LIBRARY_NVIDIA,
    LIBRARY_OPENCL,
    LIBRARY_OPENCL_EXTENSIONS,
    LIBRARY_COMMON_CLC,
    LIBRARY_CLC
};

/* Reads the names, and no function's body yet. */
LLVMModuleRef open_library(struct compilation *compilation, enum library library);
/* Links in what the module uses of it. */
void link_library(struct compilation *compilation, enum library library);
/* The same for a module whose bodies have not been read, which it consumes. */
void link_lazily(struct compilation *compilation, LLVMModuleRef module);

#endif
