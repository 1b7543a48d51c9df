/* The first values of a module's variables, as the manifest has them. */
#ifndef HEDDLE_COMPILER_MODULE_INITIALIZERS_H
#define HEDDLE_COMPILER_MODULE_INITIALIZERS_H

#include "compiler/compilation.h"

/* Three stb_ds arrays. */
struct initial_data {
    struct heddle_manifest_segment *segments;
    struct heddle_manifest_relocation *relocations;
    char *text;
};

struct initial_data evaluate_initializers(struct compilation *compilation);

#endif
