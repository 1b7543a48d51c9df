#ifndef HEDDLE_COMPILER_SPIRV_NAMES_H
#define HEDDLE_COMPILER_SPIRV_NAMES_H

#include "compiler/compilation.h"

/* Gives each built-in function that the translator has declared the name that it has in the libraries. */
void rename_built_ins(struct compilation *compilation);

#endif
