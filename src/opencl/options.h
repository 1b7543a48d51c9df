/* Build options. For each parser, `problem` says what is wrong. */
#ifndef HEDDLE_OPENCL_OPTIONS_H
#define HEDDLE_OPENCL_OPTIONS_H

#include "opencl/extensions.h"
#include "runtime/source.h"

struct compiler_options {
    struct heddle_options clang;
    char *text; /* which the words point into */
    char extensions[MOST_EXTENSIONS * sizeof(cl_name_version)];
};

bool parse_compiler_options(const char *text, struct compiler_options *options, struct heddle_error *problem);
/* There is room for one such pair. */
void compiler_options_add(struct compiler_options *options, const char *option, const char *value);
void compiler_options_free(struct compiler_options *options);
bool parse_linker_options(const char *text, bool *makes_library, struct heddle_error *problem);

#endif
