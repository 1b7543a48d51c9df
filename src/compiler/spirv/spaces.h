#ifndef HEDDLE_COMPILER_SPIRV_SPACES_H
#define HEDDLE_COMPILER_SPIRV_SPACES_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Private memory has no number of its own in either, and the global and local spaces are alike. */
enum { SPIR_CONSTANT = 2, SPIR_GENERIC = 4, NVPTX_CONSTANT = 4 };

/* Gives a module for spir64 the address spaces of nvptx64, and its types for images, samplers and events. */
void renumber_address_spaces(LLVMModuleRef handle);

#ifdef __cplusplus
}
#endif

#endif
