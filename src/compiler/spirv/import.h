/* From SPIR-V to such bitcode as clang makes of OpenCL C. */
#ifndef HEDDLE_COMPILER_SPIRV_IMPORT_H
#define HEDDLE_COMPILER_SPIRV_IMPORT_H

#include "compiler/compilation.h"

void import_spirv(const struct request *request, const char *translator);

#endif
