/* The steps of a build. A tool that fails ends the program. */
#ifndef HEDDLE_CLI_NVCC_STEPS_H
#define HEDDLE_CLI_NVCC_STEPS_H

#include <stdint.h>

#include "cli/nvcc/request.h"

/* tools.c */
const char *toolkit_folder(const struct nvcc_request *request);
void run_tool(const struct nvcc_request *request, struct command_line *command);
/* With its standard output in that file, unless that is null. */
void run_tool_into(const struct nvcc_request *request, struct command_line *command, const char *output);
/* The program that compiles C and C++, and links. */
void add_host_compiler(const struct nvcc_request *request, struct command_line *command);
/* Returns the path of the image of these units, which are the bitcode's. `subject` is for messages. */
const char *make_image(const struct nvcc_request *request, const char *bitcode, bool is_relocatable,
                       const uint64_t *units, size_t unit_count, const char *subject);

/* compile.c. The language is as -x has it, and null for what goes straight to the linker. */
const char *language_of(const struct nvcc_request *request, const char *input);
/* A null output is standard output. `name` is the object that dependencies are for. */
void compile(const struct nvcc_request *request, const char *source, const char *output, const char *name);

/* link.c. The first writes an object even if there is no relocatable code. */
void link_device_code(const struct nvcc_request *request, const struct command_line *inputs,
                      const char *output);
void link_program(const struct nvcc_request *request, const struct command_line *inputs, const char *output);

#endif
