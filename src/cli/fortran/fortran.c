/* `heddle fortran`. flang's driver plans a build for the host alone, which keeps all of its options working.
 * Here each compilation of that plan gets a device side, and the link gets Heddle's runtime. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bounds.h"
#include "cli/commands.h"
#include "cli/fortran/jobs.h"
#include "cli/offload.h"
#include "cli/plan.h"

static const char *const flang = HEDDLE_LLVM_PREFIX "/bin/flang";

/* With these flang makes no code. */
static const char *const questions[] = {"-E",           "-fsyntax-only", "--version", "-dumpversion",
                                        "-dumpmachine", "--help",        "-help",     "-###"};

static bool only_asks(const struct command_line *user)
{
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        if (line_has(user, questions[i]))
            return true;
    for (size_t i = 0; i < user->count; i++)
        if (strncmp(user->words[i], "-print-", strlen("-print-")) == 0)
            return true;
    return !names_an_input(user) && !line_has(user, "-");
}

static struct command_line take_arguments(const struct command_line *given, struct fortran_build *build)
{
    struct command_line user = {0};
    for (size_t i = 0; i < given->count; i++) {
        const char *word = given->words[i];
        bool has_value = i + 1 < given->count;
        if (has_value && strcmp(word, "-o") == 0)
            build->program = given->words[i + 1];
        if (strcmp(word, "--check") == 0)
            build->checks_host = true;
        else if (strcmp(word, "--coverage") == 0 || strcmp(word, "-fprofile-arcs") == 0 ||
                 strcmp(word, "-ftest-coverage") == 0)
            build->has_coverage = true;
        else if (strncmp(word, "-Xopenmp-target", strlen("-Xopenmp-target")) == 0)
            i += has_value;
        else if (has_value && (strcmp(word, "-o") == 0 || strcmp(word, "-Xlinker") == 0))
            line_add_all(&user, &given->words[i++], 2);
        else if (!chooses_offload(word) && strcmp(word, "-nogpulib") != 0)
            line_add(&user, word);
    }
    return user;
}

/* The linker's wrapper gathers the device code of all objects, as it does for `heddle cc`. */
static void link_program(const struct fortran_build *build, const struct command_line *job)
{
    struct command_line line = {0};
    line_add(&line, HEDDLE_LLVM_PREFIX "/bin/clang-linker-wrapper");
    line_add(&line, "--host-triple=" HEDDLE_HOST_TRIPLE);
    LINE_ADD(&line, "--embed-bitcode", "--cuda-path=/nonexistent",
             "--device-compiler=--cuda-path=/nonexistent", "--device-compiler=-flto=full",
             "--device-compiler=--cuda-feature=+ptx80", "--device-compiler=-O0", "--device-linker=-mllvm",
             "--device-linker=-openmp-opt-disable", format_or_die("--linker-path=%s", job->words[0]));
    if (strstr(basename(job->words[0]), "lld"))
        LINE_ADD(&line, "-z", "nostart-stop-gc");
    /* Build systems learn from the linker's own command what to link a Fortran object with. */
    if (build->is_verbose)
        line_add(&line, "--wrapper-verbose");
    line_add_all(&line, job->words + 1, job->count - 1);
    run_job(build, &line);
}

/* flang has no coverage, but this option makes it link the library that writes gcov's files. */
static const char links_counters[] = "-fprofile-generate";

static void undo_profiling(struct command_line *job)
{
    size_t kept = 0;
    for (size_t i = 0; i < job->count; i++)
        if (strcmp(job->words[i], links_counters) != 0 &&
            strcmp(job->words[i], "-u__llvm_profile_runtime") != 0)
            job->words[kept++] = job->words[i];
    job->count = kept;
}

static void do_job(const struct fortran_build *build, struct command_line *job)
{
    if (build->has_coverage)
        undo_profiling(job);
    if (compiles_fortran(job)) {
        if (strcmp(job->words[job->count - 1], "-") == 0)
            job->words[job->count - 1] = standard_input_as_file();
        compile_fortran(build, job);
    } else if (line_has(job, "-lomptarget")) {
        link_program(build, job);
    } else {
        run_job(build, job);
    }
}

int command_fortran(int count, char **arguments)
{
    if (access(flang, X_OK) != 0)
        heddle_die("Fortran needs flang %d, which is not at %s. On Debian, install flang-%d.",
                   HEDDLE_LLVM_VERSION, flang, HEDDLE_LLVM_VERSION);
    struct fortran_build build = {.program = "a"};
    struct command_line given = {0}, line = {0};
    bool had_response_file = line_add_expanded(&given, count, arguments);
    struct command_line user = take_arguments(&given, &build);
    refuse_impossible(&user);
    LINE_ADD(&line, flang, "-fopenmp");
    if (only_asks(&user)) {
        if (names_an_input(&user))
            line_add(&line, "-fopenmp-version=52");
        /* CMake would show flang's warning about that version for each file. */
        if (line_has(&user, "-E"))
            line_add(&line, "-w");
        line_add_all(&line, user.words, user.count);
        line_add(&line, NULL);
        execv(flang, (char *const *)line.words);
        heddle_die("cannot run %s: %s.", flang, strerror(errno));
    }

    build.is_verbose = line_has(&user, "-v");
    line_add(&line, "-fopenmp-version=52");
    if (build.checks_host)
        line_add(&line, "-gline-tables-only");
    if (build.has_coverage)
        line_add(&line, links_counters);
    if (!line_has(&user, "-c") && !line_has(&user, "-S"))
        add_runtime(&line);
    if (had_response_file)
        line_add(&line, line_as_response_file(&user));
    else
        line_add_all(&line, user.words, user.count);
    struct plan plan = ask_for_plan(&line, build.is_verbose);
    build.folder = plan.folder;
    for (size_t i = 0; i < plan.count; i++)
        do_job(&build, &plan.jobs[i]);
    return EXIT_SUCCESS;
}
