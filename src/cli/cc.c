/* `heddle cc` and `heddle c++`: stock clang, told to leave the device code as bitcode and to link our
 * runtime. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/commands.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* clang-format off */
static const char *const compile_flags[] = {
    "-fopenmp", "-fopenmp-extensions", "-fopenmp-targets=nvptx64-nvidia-cuda",
    "-Xopenmp-target", "-march=sm_80", "--cuda-feature=+ptx80",
    /* The program carries bitcode, with no vendor library in it. */
    "-foffload-lto", "-fopenmp-target-jit", "-nogpulib",
    /* clang would find an installed CUDA whatever the PATH, and builds would come to depend on it. */
    "--cuda-path=/nonexistent",
    /* The kernel compiler wants the code as the front end wrote it. LLVM's OpenMP pass, above all, would fold
     * the team size into it and rewrite generic kernels in a way that can race. */
    "-Xopenmp-target", "-Xclang=-disable-llvm-passes", "-mllvm", "-openmp-opt-disable",
    "-Wno-pass-failed",
    /* Asking for remarks, even from no pass, makes clang keep the source lines that our messages name. */
    "-Rpass=^$",
};

/* The device link is a second run of LLVM, and has to be told the same. */
static const char *const link_flags[] = {
    "-Wl,--device-compiler=--cuda-feature=+ptx80", "-Wl,--device-compiler=-O0",
    "-Xoffload-linker", "-mllvm", "-Xoffload-linker", "-openmp-opt-disable",
};
/* clang-format on */

enum treatment { KEEP, DROP, HOST_ONLY };

/* An option of the user's that needs more than to be passed on. A name that ends in '=' is a prefix. */
struct option {
    const char *name;
    enum treatment treatment;
    bool takes_next; /* the next argument is its value, whatever that looks like */
};

static const struct option options[] = {
    /* These choose an OpenMP library or a GPU, which is ours to do. */
    {"-fopenmp=", DROP, false},
    {"-fopenmp-targets=", DROP, false},
    {"--offload-targets=", DROP, false},
    {"--offload-arch=", DROP, false},
    {"--no-offload-arch=", DROP, false},
    {"--cuda-gpu-arch=", DROP, false},
    {"--cuda-path=", DROP, false},
    {"--cuda-feature=", DROP, false},
    {"--rocm-path=", DROP, false},
    {"--libomptarget-nvptx-bc-path=", DROP, false},
    {"--libomptarget-amdgpu-bc-path=", DROP, false},
    {"--libomptarget-amdgcn-bc-path=", DROP, false},
    {"-foffload=", DROP, false},
    {"-foffload-lto=", DROP, false},
    {"-fno-offload-lto", DROP, false},
    {"-fno-openmp-target-jit", DROP, false},
    {"--offload-compress", DROP, false},
    /* Common in distributions' build flags, and errors for the device. */
    {"-fcf-protection", HOST_ONLY, false},
    {"-fcf-protection=", HOST_ONLY, false},
    {"-gsplit-dwarf", HOST_ONLY, false},
    {"-gsplit-dwarf=", HOST_ONLY, false},
    {"-Xarch_host", KEEP, true},
    {"-o", KEEP, true},
    {"-Xclang", KEEP, true},
    {"-Xlinker", KEEP, true},
};

struct command_line {
    const char **words;
    size_t count;
};

static void add(struct command_line *line, const char *word)
{
    line->words = reallocarray(line->words, line->count + 1, sizeof *line->words);
    if (!line->words)
        heddle_die("there is no memory for clang's command line.");
    line->words[line->count++] = word;
}

static void add_all(struct command_line *line, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add(line, words[i]);
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const struct option *find_option(const char *argument)
{
    for (size_t i = 0; i < COUNT(options); i++) {
        const char *name = options[i].name;
        if (name[strlen(name) - 1] == '=' ? starts_with(argument, name) : strcmp(argument, name) == 0)
            return &options[i];
    }
    return NULL;
}

static bool introduces_device_option(const char *argument)
{
    return starts_with(argument, "-Xopenmp-target") || strcmp(argument, "-Xarch_device") == 0;
}

/* It goes to our device whichever triple it was meant for, unless it only names a GPU. */
static void add_device_option(struct command_line *line, const char *value)
{
    const struct option *option = find_option(value);
    if (starts_with(value, "-march=") || starts_with(value, "-mcpu=") ||
        (option && option->treatment == DROP))
        return;
    add(line, "-Xopenmp-target");
    add(line, value);
}

static void add_user_arguments(struct command_line *line, int count, char **arguments)
{
    for (int i = 0; i < count; i++) {
        const struct option *option = find_option(arguments[i]);
        bool has_next = i + 1 < count;
        if (introduces_device_option(arguments[i]) && has_next) {
            add_device_option(line, arguments[++i]);
        } else if (!option || option->treatment != DROP) {
            if (option && option->treatment == HOST_ONLY)
                add(line, "-Xarch_host");
            add(line, arguments[i]);
            if (option && option->takes_next && has_next)
                add(line, arguments[++i]);
        }
    }
}

static bool has_argument(const struct command_line *line, const char *argument)
{
    for (size_t i = 0; i < line->count; i++)
        if (strcmp(line->words[i], argument) == 0)
            return true;
    return false;
}

/* Linker flags count as inputs, so with them a bare `cc -v` would try to link. */
static bool names_an_input(const struct command_line *line)
{
    for (size_t i = 0; i < line->count; i++) {
        const char *word = line->words[i];
        if (word[0] != '-' || strcmp(word, "-") == 0 || starts_with(word, "-l") || starts_with(word, "-Wl,"))
            return true;
    }
    return false;
}

/* Ours goes ahead of every other library: it replaces a few routines of libomp, and the -lomptarget that
 * clang adds must not find LLVM's. -Xlinker, unlike -Wl, leaves a comma in the path alone. */
static void add_runtime(struct command_line *line)
{
    char *folder = private_folder();
    if (strchr(folder, ':'))
        heddle_die("programs cannot load Heddle's runtime from '%s', as a library path may not hold a colon. "
                   "Move Heddle to a folder without one.",
                   folder);
    const char *const flags[] = {"-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, "-lomptarget"};
    add_all(line, flags, COUNT(flags));
}

static void refuse_impossible(const struct command_line *user)
{
    if (has_argument(user, "-static") || has_argument(user, "-static-pie"))
        heddle_die("a program that uses Heddle loads its kernels at run time, so it cannot be linked "
                   "statically. Remove -static.");
    if (has_argument(user, "-fno-openmp"))
        heddle_die("-fno-openmp would turn every target region into host code. Remove it, or compile this "
                   "file with plain clang.");
}

static _Noreturn void run_clang(const char *driver_mode, int count, char **arguments)
{
    struct command_line user = {0};
    add_user_arguments(&user, count, arguments);
    refuse_impossible(&user);

    struct command_line line = {0};
    add(&line, HEDDLE_CLANG);
    add(&line, driver_mode);
    add(&line, "--start-no-unused-arguments");
    add_all(&line, compile_flags, COUNT(compile_flags));
    if (names_an_input(&user)) {
        add_all(&line, link_flags, COUNT(link_flags));
        add_runtime(&line);
        /* The host's version of a region that reduces complex numbers needs wide atomics. */
        add(&line, "-latomic");
        /* Only __start_ and __stop_ symbols refer to the list of kernels, which lld takes for no use at all.
         */
        if (has_argument(&user, "-fuse-ld=lld"))
            add(&line, "-Wl,-z,nostart-stop-gc");
    }
    add(&line, "--end-no-unused-arguments");
    add_all(&line, user.words, user.count);
    add(&line, NULL);
    execv(HEDDLE_CLANG, (char *const *)line.words);
    heddle_die("cannot run %s: %s. Install clang %d.", HEDDLE_CLANG, strerror(errno), HEDDLE_LLVM_VERSION);
}

int command_cc(int count, char **arguments)
{
    run_clang("--driver-mode=gcc", count, arguments);
}

int command_cxx(int count, char **arguments)
{
    run_clang("--driver-mode=g++", count, arguments);
}
