/* `heddle cc` and `heddle c++`: stock clang, told to leave the device code as bitcode and to link our
 * runtime. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/bounds.h"
#include "base/error.h"
#include "base/settings.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/coverage.h"
#include "cli/host_check.h"
#include "cli/offload.h"
#include "runtime/tool.h"

/* clang-format off */
static const char *const compile_flags[] = {
    "-fopenmp", "-fopenmp-extensions", "-fopenmp-targets=nvptx64-nvidia-cuda",
    "-Xopenmp-target", "-march=sm_80", "--cuda-feature=+ptx80",
    /* The program carries bitcode, with no vendor library in it. */
    "-foffload-lto", "-fopenmp-target-jit", "-nogpulib",
    /* clang's headers for GPUs would put CUDA's functions in place of the program's own. */
    "-nogpuinc",
    /* clang would find an installed CUDA whatever the PATH, and builds would come to depend on it. */
    "--cuda-path=/nonexistent",
    /* The kernel compiler wants the code as the front end wrote it. LLVM's OpenMP pass, above all, would fold
     * the team size into it and rewrite generic kernels in a way that can race. */
    "-Xopenmp-target", "-Xclang=-disable-llvm-passes", "-mllvm", "-openmp-opt-disable",
    "-Wno-pass-failed",
#ifdef __aarch64__
    /* So it is on the host, but clang would give the device's a sign. */
    "-funsigned-char",
#endif
    /* Asking for remarks, even from no pass, makes clang keep the source lines that our messages name. */
    "-Rpass=^$",
};

/* The device link is a second run of LLVM, and has to be told the same. */
static const char *const link_flags[] = {
    "-Xoffload-linker", "-mllvm", "-Xoffload-linker", "-openmp-opt-disable",
    "-Wl,--device-compiler=--cuda-feature=+ptx80", "-Wl,--device-compiler=-O0",
};
/* clang-format on */

enum treatment { KEEP, HOST_ONLY };

/* An option of the user's that needs more than to be passed on. A name that ends in '=' is a prefix. */
struct special_flag {
    const char *name;
    enum treatment treatment;
    bool takes_next; /* the next argument is its value, whatever that looks like */
};

static const struct special_flag special_flags[] = {
    /* Common in distributions' build flags, and errors for the device. */
    {"-fcf-protection", HOST_ONLY, false},
    {"-fcf-protection=", HOST_ONLY, false},
    {"-gsplit-dwarf", HOST_ONLY, false},
    {"-gsplit-dwarf=", HOST_ONLY, false},
    {"-Xarch_host", KEEP, true},
    {"-o", KEEP, true},
    {"-MF", KEEP, true},
    {"-Xclang", KEEP, true},
    {"-Xlinker", KEEP, true},
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const struct special_flag *find_option(const char *argument)
{
    for (size_t i = 0; i < COUNT_OF(special_flags); i++) {
        const char *name = special_flags[i].name;
        if (name[strlen(name) - 1] == '=' ? starts_with(argument, name) : strcmp(argument, name) == 0)
            return &special_flags[i];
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
    if (starts_with(value, "-march=") || starts_with(value, "-mcpu=") || chooses_offload(value))
        return;
    line_add(line, "-Xopenmp-target");
    line_add(line, value);
}

/* clang reads a source once for each side, which a pipe does not allow. */
static void add_standard_input(struct command_line *line)
{
    bool has_language = false;
    for (size_t i = 0; i < line->count; i++)
        has_language |= starts_with(line->words[i], "-x");
    if (!has_language)
        line_add(line, "-xc");
    line_add(line, "-iquote.");
    line_add(line, standard_input_as_file());
}

static void add_user_arguments(struct command_line *line, size_t count, const char **arguments)
{
    for (size_t i = 0; i < count; i++) {
        const struct special_flag *option = find_option(arguments[i]);
        bool has_next = i + 1 < count;
        if (introduces_device_option(arguments[i]) && has_next) {
            add_device_option(line, arguments[++i]);
        } else if (strcmp(arguments[i], "--check") == 0) {
            line_add(line, "--start-no-unused-arguments");
            add_host_check(line);
            line_add(line, "--end-no-unused-arguments");
        } else if (strcmp(arguments[i], "-") == 0) {
            add_standard_input(line);
        } else if (!chooses_offload(arguments[i])) {
            if (option && option->treatment == HOST_ONLY)
                line_add(line, "-Xarch_host");
            line_add(line, arguments[i]);
            if (option && option->takes_next && has_next)
                line_add(line, arguments[++i]);
        }
    }
}

/* The number that the command prints first, which is 0 if there is none, or -1 if it fails. */
static long ask(const char *const *command)
{
    struct tool_outcome outcome;
    if (!tool_run(command, NULL, NULL, &outcome, &(struct heddle_error){0}))
        return -1;
    long number = outcome.status == 0 ? strtol(outcome.printed, NULL, 10) : -1;
    free(outcome.printed);
    return number;
}

static const char *choose_clang(const char *plugin_flag)
{
    static char program[PATH_MAX];
    struct heddle_error error;
    if (!heddle_setting_read_text("HEDDLE_CLANG", program, sizeof program, &error))
        heddle_die("%s", error.message);
    if (!*program)
        return HEDDLE_CLANG;
    long version = ask((const char *const[]){program, "-dumpversion", NULL});
    if (version != HEDDLE_LLVM_VERSION)
        heddle_die("HEDDLE_CLANG is \"%s\", which %s. Unset it, or name a clang of version %d.", program,
                   version > 0 ? "has another version" : "does not run", HEDDLE_LLVM_VERSION);
    if (ask((const char *const[]){program, plugin_flag, "-fsyntax-only", "-xc", "/dev/null", NULL}) != 0)
        heddle_die(
            "HEDDLE_CLANG is \"%s\", which cannot load Heddle's plugin and would compile some programs "
            "to wrong code. Unset it to use %s.",
            program, HEDDLE_CLANG);
    return program;
}

/* The same for both of clang's passes, and another for each compilation of one file. */
static unsigned long long hash_of_command(const struct command_line *user)
{
    char *words = line_as_text(user), *folder = getcwd(NULL, 0);
    char *whole = format_or_die("%s %s", folder ? folder : "", words);
    XXH64_hash_t hash = XXH3_64bits(whole, strlen(whole));
    free(whole);
    free(folder);
    free(words);
    return hash;
}

static void add_repairs(struct command_line *line, const char *plugin_flag, const struct command_line *user)
{
    line_add(line, plugin_flag);
    line_add(line, format_or_die("-fplugin-arg-heddle-command=%llx", hash_of_command(user)));
    if (line_has(user, "-fPIC") || line_has(user, "-fpic"))
        line_add(line, "-fplugin-arg-heddle-library");
    line_add(line, format_or_die("-isystem%s/include", private_folder()));
    add_device_option(line, format_or_die("--include=%s/include/heddle_intrinsics.h", private_folder()));
}

/* It may be named with a version or by a path. The last choice holds. */
static bool links_with_lld(const struct command_line *user)
{
    bool is_lld = false;
    for (size_t i = 0; i < user->count; i++) {
        const char *word = user->words[i];
        if (starts_with(word, "-fuse-ld=") || starts_with(word, "--ld-path="))
            is_lld = strstr(basename(word), "lld");
    }
    return is_lld;
}

static void add_link_flags(struct command_line *line, const struct command_line *user)
{
    line_add_all(line, link_flags, COUNT_OF(link_flags));
    add_runtime(line);
    /* The host's version of a region that reduces complex numbers needs wide atomics. */
    line_add(line, "-latomic");
    /* Only __start_ and __stop_ symbols refer to the list of kernels, which lld takes for no use at all. */
    if (links_with_lld(user))
        line_add(line, "-Wl,-z,nostart-stop-gc");
}

static _Noreturn void run_clang(const char *driver_mode, int count, char **arguments)
{
    struct command_line given = {0}, user = {0};
    bool had_response_file = line_add_expanded(&given, count, arguments);
    add_user_arguments(&user, given.count, given.words);
    refuse_impossible(&user);

    const char *plugin_flag = format_or_die("-fplugin=%s/heddle-clang.so", private_folder());
    const char *clang = choose_clang(plugin_flag);
    struct command_line line = {0};
    line_add(&line, clang);
    line_add(&line, driver_mode);
    line_add(&line, "--start-no-unused-arguments");
    line_add_all(&line, compile_flags, COUNT_OF(compile_flags));
    add_repairs(&line, plugin_flag, &user);
    if (names_an_input(&user))
        add_link_flags(&line, &user);
    line_add(&line, "--end-no-unused-arguments");
    if (had_response_file)
        line_add(&line, line_as_response_file(&user));
    else
        line_add_all(&line, user.words, user.count);
    if (asks_for_coverage(&user) && !line_has(&user, "-###"))
        build_with_coverage(&line);
    line_add(&line, NULL);
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the user names the compiler */
    execvp(clang, (char *const *)line.words);
    heddle_die("cannot run %s: %s. Install clang %d.", clang, strerror(errno), HEDDLE_LLVM_VERSION);
}

int command_cc(int count, char **arguments)
{
    run_clang("--driver-mode=gcc", count, arguments);
}

int command_cxx(int count, char **arguments)
{
    run_clang("--driver-mode=g++", count, arguments);
}
