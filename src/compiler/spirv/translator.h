/* Khronos's translator, which is loaded only when there is SPIR-V to read. */
#ifndef HEDDLE_COMPILER_SPIRV_TRANSLATOR_H
#define HEDDLE_COMPILER_SPIRV_TRANSLATOR_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives a module for spir64 that calls OpenCL C 2.0's built-in functions. */
LLVMModuleRef translate_spirv(LLVMContextRef context, const char *library, const char *path);

#ifdef __cplusplus
}
#endif

#endif
