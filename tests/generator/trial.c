#include "trial.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_LIMIT "180"
enum { TIMED_OUT = 124 /* the status of timeout(1) */ };

#define CHECKER "checker"

struct path {
    char text[PATH_MAX];
};

static struct path path_in(const struct trial *trial, const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", trial->folder, name);
    return path;
}

const char *const *trial_isas(void)
{
#ifdef __aarch64__
    static const char *const isas[] = {"neon", NULL};
    return isas;
#else
    static const char *const isas[] = {"avx512", "avx2", "sse4.2", NULL};
    return isas + (__builtin_cpu_supports("avx512vl") ? 0 : __builtin_cpu_supports("avx2") ? 1 : 2);
#endif
}

static const char *optimization(int kernel)
{
    return kernel / BATCH_KERNELS % 4 == 1 ? "-O0" : "-O2";
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file)
        heddle_die("cannot open %s: %s.", path, strerror(errno));
    return file;
}

static void write_source(const struct batch *batch, const char *path)
{
    FILE *file = open_file(path, "w");
    char *source = program_source(batch);
    if (fputs(source, file) < 0 || fclose(file) != 0)
        heddle_die("cannot write %s: %s.", path, strerror(errno));
    free(source);
}

/* Returns the wait status. Standard error goes to the trial's file "errors". */
static int run(const struct trial *trial, const char *const *command, const char *output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path_in(trial, output).text, flags, 0666);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, path_in(trial, "errors").text, flags, 0666);
    pid_t child;
    int status = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
    if (status != 0)
        heddle_die("cannot run %s: %s.", command[0], strerror(status));
    posix_spawn_file_actions_destroy(&actions);
    if (waitpid(child, &status, 0) < 0)
        heddle_die("cannot wait for %s: %s.", command[0], strerror(errno));
    return status;
}

struct trial trial_begin(const struct batch *batch)
{
    struct trial trial = {.folder = strdup(FUZZ_OUTPUT_DIR "/trial-XXXXXX")};
    if (!trial.folder || !mkdtemp(trial.folder))
        heddle_die("cannot make a folder in %s: %s.", FUZZ_OUTPUT_DIR, strerror(errno));
    struct path source = path_in(&trial, "kernels.c");
    struct path program = path_in(&trial, "kernels");
    write_source(batch, source.text);
    /* Without host versions of the kernels, the build takes a fraction of the time. */
    const char *const command[] = {FUZZ_HEDDLE,
                                   "cc",
                                   optimization(batch->first),
                                   "-w",
                                   "-fopenmp-offload-mandatory",
                                   "-I",
                                   FUZZ_SOURCE_DIR,
                                   source.text,
                                   "-o",
                                   program.text,
                                   NULL};
    trial.built = run(&trial, command, "output") == 0;
    return trial;
}

static bool fail_with_errors(const struct trial *trial, const char *what, struct heddle_error *error)
{
    char errors[600];
    FILE *file = open_file(path_in(trial, "errors").text, "r");
    size_t length = fread(errors, 1, sizeof errors, file);
    fclose(file);
    length -= length > 0 && errors[length - 1] == '\n';
    return heddle_fail(error, "%s%s%.*s", what, length ? ": " : "", (int)length, errors);
}

/* The kernel's output goes to a file named for the engine. */
static bool run_kernel(const struct trial *trial, int kernel, struct verdict *verdict)
{
    char number[16];
    snprintf(number, sizeof number, "%d", kernel);
    bool is_checked = strcmp(verdict->engine, CHECKER) == 0;
    setenv("HEDDLE_ENGINE", is_checked ? "auto" : verdict->engine, true);
    setenv("HEDDLE_ISA", verdict->isa, true);
    setenv("HEDDLE_CACHE_DIR", path_in(trial, "cache").text, true);
    struct path program = path_in(trial, "kernels");
    /* Shuffling rules screening out, so kernels take turns. */
    const char *const shuffled[] = {"timeout", TIME_LIMIT,   FUZZ_HEDDLE, "check", "--shuffle",
                                    number,    program.text, number,      NULL},
                      *const screened[] = {"timeout",    TIME_LIMIT, FUZZ_HEDDLE, "check",
                                           program.text, number,     NULL},
                      *const plain[] = {"timeout", TIME_LIMIT, program.text, number, NULL};
    int status = run(trial, !is_checked ? plain : kernel % 3 ? screened : shuffled, verdict->engine);
    if (status == 0)
        return true;
    const char *what = WIFSIGNALED(status)                ? strsignal(WTERMSIG(status))
                       : WEXITSTATUS(status) == TIMED_OUT ? "it did not end in " TIME_LIMIT " seconds"
                                                          : "it failed";
    return fail_with_errors(trial, what, &verdict->error);
}

static void read_line(FILE *file, char *line, int size)
{
    if (feof(file) || ferror(file) || !fgets(line, size, file))
        line[0] = '\0';
    *strchrnul(line, '\n') = '\0';
}

static bool compare_outputs(const struct trial *trial, const char *engine, struct heddle_error *error)
{
    FILE *reference = open_file(path_in(trial, "reference").text, "r");
    FILE *other = open_file(path_in(trial, engine).text, "r");
    char want[256];
    char got[256];
    int lines = 0;
    do {
        read_line(reference, want, sizeof want);
        read_line(other, got, sizeof got);
    } while (strcmp(want, got) == 0 && *want && ++lines);
    fclose(reference);
    fclose(other);
    if (*want || *got)
        return heddle_fail(error, "it printed \"%s\" where the reference engine printed \"%s\"", got, want);
    return lines > 0 || heddle_fail(error, "neither engine printed a result");
}

static bool agrees(const struct trial *trial, int kernel, const char *engine, const char *isa,
                   struct verdict *verdict)
{
    *verdict = (struct verdict){.engine = engine, .isa = isa};
    verdict->ran = run_kernel(trial, kernel, verdict);
    return verdict->ran && compare_outputs(trial, engine, &verdict->error);
}

bool trial_check(const struct trial *trial, int kernel, struct rivals rivals, struct verdict *verdict)
{
    const char *const only[] = {rivals.isa, NULL};
    *verdict = (struct verdict){.engine = "reference", .isa = trial_isas()[0]};
    if (!trial->built)
        return fail_with_errors(trial, "it did not build", &verdict->error);
    if (!run_kernel(trial, kernel, verdict))
        return false;
    for (const char *const *isa = rivals.isa ? only : trial_isas(); *isa && !rivals.lacks_simd; isa++)
        if (!agrees(trial, kernel, "simd", *isa, verdict))
            return false;
    return rivals.lacks_checker || agrees(trial, kernel, CHECKER, trial_isas()[0], verdict);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void trial_end(struct trial *trial)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(trial->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(trial->folder);
}

void trial_keep(const struct batch *batch, const char *suffix, const struct verdict *verdict)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%" PRIu64 "-kernel-%d%s.c", FUZZ_OUTPUT_DIR, batch->seed,
             batch->first, suffix);
    write_source(batch, path);
    printf("Seed %" PRIu64 ", kernel %d, on %s with HEDDLE_ISA=%s: %s\n"
           "    %s cc %s -w -I %s %s -lm\n",
           batch->seed, batch->first, verdict->engine, verdict->isa, verdict->error.message, FUZZ_HEDDLE,
           optimization(batch->first), FUZZ_SOURCE_DIR, path);
    fflush(stdout);
}
