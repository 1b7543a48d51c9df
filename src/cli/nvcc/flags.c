#include "cli/nvcc/flags.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/words.h"
#include "cli/commands.h"

static bool holds(const char *folder, const char *file)
{
    char *path = format_or_die("%s/%s", folder, file);
    bool is_there = access(path, F_OK) == 0;
    free(path);
    return is_there;
}

bool is_toolkits_include_folder(const char *folder)
{
    return strcmp(folder, "/usr/include") != 0 &&
           ((holds(folder, "cuda_runtime_api.h") && holds(folder, "driver_types.h")) ||
            holds(folder, "hip/hip_runtime_api.h"));
}

bool concerns_both_sides(const char *flag)
{
    static const char *const for_both[] = {"-D",
                                           "-U",
                                           "-I",
                                           "-i",
                                           "-std=",
                                           "-stdlib=",
                                           "-march=",
                                           "-mavx",
                                           "-msse",
                                           "-mfma",
                                           "-fopenmp",
                                           "-pthread",
                                           "-fno-rtti",
                                           "-fno-exceptions",
                                           "-fsigned-char",
                                           "-funsigned-char",
                                           "-fshort-",
                                           "-fpack-struct",
                                           "-fms-extensions",
                                           "--sysroot",
                                           "--gcc-",
                                           "-ffile-prefix-map=",
                                           "-fdebug-prefix-map=",
                                           "-fdiagnostics-color"};
    for (size_t i = 0; i < COUNT_OF(for_both); i++)
        if (starts_with(flag, for_both[i]))
            return true;
    return false;
}

struct command_line words_of(const char *text)
{
    struct command_line words = {0};
    struct splitter splitter = {text, allocated(malloc(strlen(text) + 1)), 0};
    for (char *word = splitter.room; splitter_append_word(&splitter); word = ++splitter.room)
        line_add(&words, word);
    return words; /* NOLINT(clang-analyzer-unix.Malloc): the words last */
}

void add_from_environment(struct command_line *line, const char *name)
{
    const char *text = getenv(name);
    struct command_line words = words_of(text ? text : "");
    line_add_all(line, words.words, words.count);
    free((void *)words.words);
}
