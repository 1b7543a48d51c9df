#include "cli/offload.h"

#include <string.h>

#include "base/bounds.h"
#include "cli/commands.h"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool chooses_offload(const char *option)
{
    static const char *const names[] = {"-fopenmp=",
                                        "-fopenmp-targets=",
                                        "--offload-targets=",
                                        "--offload-arch=",
                                        "--no-offload-arch=",
                                        "--cuda-gpu-arch=",
                                        "--cuda-path=",
                                        "--cuda-feature=",
                                        "--rocm-path=",
                                        "--libomptarget-nvptx-bc-path=",
                                        "--libomptarget-amdgpu-bc-path=",
                                        "--libomptarget-amdgcn-bc-path=",
                                        "-foffload=",
                                        "-foffload-lto=",
                                        "-fno-offload-lto",
                                        "-fno-openmp-target-jit",
                                        "--offload-compress"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strchr(names[i], '=') ? starts_with(option, names[i]) : strcmp(option, names[i]) == 0)
            return true;
    return false;
}

/* Linker flags count as inputs, so with them a bare `cc -v` would try to link. */
bool names_an_input(const struct command_line *line)
{
    for (size_t i = 0; i < line->count; i++) {
        const char *word = line->words[i];
        if (word[0] != '-' || starts_with(word, "-l") || starts_with(word, "-Wl,"))
            return true;
    }
    return false;
}

/* Ours goes ahead of every other library: it replaces a few routines of libomp, and the -lomptarget that
 * clang adds must not find LLVM's. -Xlinker, unlike -Wl, leaves a comma in the path alone. */
void add_runtime(struct command_line *line)
{
    char *folder = private_folder();
    if (strchr(folder, ':'))
        heddle_die("programs cannot load Heddle's runtime from '%s', as a library path may not hold a colon. "
                   "Move Heddle to a folder without one.",
                   folder);
    const char *const flags[] = {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, "-lomptarget"};
    line_add_all(line, flags, COUNT_OF(flags));
}

void refuse_impossible(const struct command_line *user)
{
    if (line_has(user, "-static") || line_has(user, "-static-pie"))
        heddle_die("a program that uses Heddle loads its kernels at run time, so it cannot be linked "
                   "statically. Remove -static.");
    if (line_has(user, "-fno-openmp"))
        heddle_die("-fno-openmp would turn every target region into host code. Remove it, or compile this "
                   "file with the plain compiler.");
}
