/* A manifest as the compiler would write it, and what kernel_object.c makes of the module's variables. */
#ifndef HEDDLE_TESTS_UNIT_SAMPLE_MODULE_H
#define HEDDLE_TESTS_UNIT_SAMPLE_MODULE_H

#include <stddef.h>

#include "abi/manifest.h"

enum { SAMPLE_ALIGNMENT = 8192, SAMPLE_SHARED_BYTES = 1024 };

struct sample_globals {
    char greeting[8];
    char *third_letter;
    _Atomic int *tally; /* the host's, to which each block adds 1 */
    _Atomic int blocks_run;
};

struct sample_text {
    char variable[8], kernel[8], location[16], constructors[24], destructors[24], greeting[8];
    uint64_t third_letter;
};

struct sample_manifest {
    struct heddle_manifest_header header;
    struct heddle_manifest_variable variable;
    struct heddle_manifest_kernel kernels[3];
    struct heddle_manifest_segment segment;
    struct heddle_manifest_relocation relocation;
    struct sample_text text;
};

#define SAMPLE_TEXT(field) offsetof(struct sample_text, field)

static const struct sample_manifest sample_manifest = {
    .header = {sizeof(struct sample_globals), SAMPLE_ALIGNMENT, 1, 3, 1, 1, sizeof(struct sample_text), 0},
    .variable = {SAMPLE_TEXT(variable), 0, sizeof(struct sample_globals)},
    .kernels = {{SAMPLE_TEXT(kernel), SAMPLE_TEXT(location), HEDDLE_KERNEL_SPMD, 1, 128, .max_teams = 7},
                {SAMPLE_TEXT(constructors), SAMPLE_TEXT(constructors), HEDDLE_KERNEL_BARE,
                 .parameter_count = 1},
                {SAMPLE_TEXT(destructors), SAMPLE_TEXT(destructors), HEDDLE_KERNEL_BARE,
                 .parameter_count = 1}},
    .segment = {0, offsetof(struct sample_globals, tally), SAMPLE_TEXT(greeting)},
    .relocation = {offsetof(struct sample_globals, third_letter)},
    .text = {"globals", "count", "jacobi.c:41", HEDDLE_CONSTRUCTORS_KERNEL, HEDDLE_DESTRUCTORS_KERNEL,
             "hello", 2},
};

#endif
