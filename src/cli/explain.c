/* `heddle explain`: how the compiler treats each kernel. A program is run, since its launches decide that. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/kernel.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/run.h"
#include "opencl/options.h"
#include "runtime/source.h"

enum { USUAL_BLOCK = 256 };

static bool is_opencl_source(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ".cl") == 0;
}

static bool parse_block(const char *text, uint32_t block[3])
{
    block[1] = block[2] = 1;
    for (int axis = 0; text && axis < 3; axis++) {
        char *end;
        unsigned long size = strtoul(text, &end, 10);
        block[axis] = (uint32_t)size;
        if (size < 1 || size > UINT16_MAX || !*end)
            return size >= 1 && size <= UINT16_MAX;
        text = strchr(",x", *end) ? end + 1 : NULL;
    }
    return false;
}

/* The source is empty and includes the file, so that its own includes and its diagnostics come out right. */
static struct heddle_translation translate(const char *path, const char *text)
{
    struct heddle_error error;
    struct compiler_options options;
    struct heddle_translation translation;
    if (!parse_compiler_options(text, &options, &error))
        refuse_usage("%s", error.message);
    compiler_options_add(&options, "-include", path);
    if (!heddle_source_compile(heddle_device_at(0), options.clang, &(struct heddle_file){"", "", 0}, NULL, 0,
                               &translation, &error))
        heddle_die("%s", error.message);
    fputs(translation.log, stderr);
    if (!translation.bitcode)
        heddle_die("%s does not compile.", path);
    compiler_options_free(&options);
    return translation;
}

/* Returns the other arguments, as the text of build options, from malloc. */
static char *take_block(char **arguments, uint32_t block[3])
{
    static const char option[] = "--block";
    struct command_line others = {0};
    for (char **word = arguments; *word; word++) {
        size_t length = strcspn(*word, "=");
        if (length != strlen(option) || strncmp(*word, option, length) != 0) {
            line_add(&others, *word);
            continue;
        }
        const char *sizes = (*word)[length] ? *word + length + 1 : *++word;
        if (!parse_block(sizes, block) || (uint64_t)block[0] * block[1] * block[2] > HEDDLE_MAX_BLOCK_THREADS)
            refuse_usage(
                "--block takes one to three sizes with a product of up to 1024, as in '--block 16,16'.");
    }
    char *text = line_as_text(&others);
    free((void *)others.words);
    return text;
}

static int explain_source(const char *path, char **arguments)
{
    uint32_t named[3] = {USUAL_BLOCK, 1, 1};
    char *options = take_block(arguments, named);
    struct heddle_error error;
    if (access(path, R_OK) != 0)
        heddle_die("cannot read %s: %s.", path, strerror(errno));
    if (!heddle_runtime_start(&error))
        heddle_die("%s", error.message);
    struct heddle_translation translation = translate(path, options);
    free(options);
    struct heddle_module *module =
        heddle_module_load(heddle_device_at(0), translation.bitcode, translation.bytes, &error);
    if (!module)
        heddle_die("%s", error.message);
    if (!heddle_module_kernel_at(module, 0))
        heddle_die("%s has no kernel.", path);
    struct heddle_kernel *kernel;
    for (size_t i = 0; (kernel = heddle_module_kernel_at(module, i)); i++) {
        const uint32_t *required = heddle_kernel_describe(kernel)->required_block,
                       *block = required[0] ? required : named;
        struct heddle_range range = {.enqueued_size = {block[0], block[1], block[2]}};
        struct heddle_launch launch = {
            .grid = {1, 1, 1}, .block = {block[0], block[1], block[2]}, .range = &range};
        if (!heddle_kernel_prepare(kernel, &launch, &error))
            heddle_die("%s", error.message);
    }
    return EXIT_SUCCESS;
}

int command_explain(int count, char **arguments)
{
    char **command = operands_without_options(
        arguments,
        "explain takes a program and its arguments, or FILE.cl [--block X,Y,Z] and build options.");
    (void)count;
    setenv("HEDDLE_EXPLAIN", "1", true);
    return is_opencl_source(command[0]) ? explain_source(command[0], command + 1) : execute(command);
}
