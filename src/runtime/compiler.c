#include "runtime/compiler.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"

enum { STATUS_REFUSED = 1, STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL = 128 };

/* A program that ignores SIGCHLD, or reaps every child, leaves waitpid no status to return. So a shell waits
 * for the compiler, and adds the status to what it printed. The arguments reach it as words, never as code.
 */
static const char reporting_script[] = "\"$0\" \"$@\"; printf '\\n%3d' $?";
enum { STATUS_TEXT_BYTES = 4 };

static char compiler_path[PATH_MAX];

/* At load, since the loader's name for the library may be relative and the program may change directory. */
__attribute__((constructor)) static void locate_compiler(void)
{
    Dl_info library;
    char *path = dladdr(compiler_path, &library) ? realpath(library.dli_fname, NULL) : NULL;
    if (!path)
        return;
    *strrchr(path, '/') = '\0';
    snprintf(compiler_path, sizeof compiler_path, "%s/heddle/heddle-compile", path);
    free(path);
}

bool compiler_identify(struct compiler_identity *identity, struct heddle_error *error)
{
    struct stat status;
    if (stat(compiler_path, &status) != 0)
        return heddle_fail(error, "the compiler %s is missing (%s). Build or install Heddle again.",
                           compiler_path, strerror(errno));
    *identity = (struct compiler_identity){status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                           status.st_mtim.tv_nsec};
    return true;
}

/* A sanitizer or profiler that was preloaded into the program is not meant for the compiler. */
static char **environment_without_preloads(void)
{
    static const char preload[] = "LD_PRELOAD=";
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **kept = calloc(count + 1, sizeof *kept);
    for (size_t from = 0, to = 0; kept && from < count; from++)
        if (strncmp(environ[from], preload, strlen(preload)) != 0)
            kept[to++] = environ[from];
    return kept;
}

/* The child starts with default signal settings and none of the program's files. Returns an errno value. */
static int spawn(const char *const *command, int transcript, pid_t *child)
{
    char **environment = environment_without_preloads();
    if (!environment)
        return ENOMEM;

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, transcript, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, transcript, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    int failure = posix_spawn(child, command[0], &files, &attributes, (char *const *)command, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    free(environment);
    return failure;
}

struct outcome {
    int status; /* as a shell reports it; -1 if the shell did not live to */
    char printed[2000];
};

static void read_outcome(int transcript, struct outcome *outcome)
{
    *outcome = (struct outcome){.status = -1};
    off_t length = lseek(transcript, 0, SEEK_END) - STATUS_TEXT_BYTES;
    char tail[STATUS_TEXT_BYTES + 1] = "";
    if (length < 0 || pread(transcript, tail, STATUS_TEXT_BYTES, length) != STATUS_TEXT_BYTES)
        return;
    char *end;
    long status = strtol(tail, &end, 10);
    if (*tail != '\n' || *end)
        return;
    size_t wanted = (size_t)length < sizeof outcome->printed ? (size_t)length : sizeof outcome->printed - 1;
    if (pread(transcript, outcome->printed, wanted, 0) >= 0)
        outcome->status = (int)status;
}

static bool judge(const struct outcome *outcome, const char *input, struct heddle_error *error)
{
    const char *printed = outcome->printed;
    int first_line = (int)strcspn(printed, "\n");
    if (*printed)
        heddle_log("the compiler printed: %s", printed);
    if (outcome->status == 0)
        return true;
    if (outcome->status == STATUS_REFUSED && first_line > 0)
        return heddle_fail(error, "%.*s%s", first_line, printed, printed[first_line - 1] == '.' ? "" : ".");
    if (outcome->status == STATUS_CANNOT_RUN || outcome->status == STATUS_NOT_FOUND)
        return heddle_fail(error, "the compiler does not start (%.*s). Build or install Heddle again.",
                           first_line, printed);
    if (outcome->status < 0 || outcome->status == STATUS_SIGNAL + SIGKILL)
        return heddle_fail(error, "the compiler was killed. Check that the machine has memory to spare.");

    char cause[64];
    if (outcome->status > STATUS_SIGNAL)
        snprintf(cause, sizeof cause, "%s", strsignal(outcome->status - STATUS_SIGNAL));
    else
        snprintf(cause, sizeof cause, "exit status %d", outcome->status);
    return heddle_fail(error,
                       "the compiler crashed (%s). This is a bug in Heddle: please report it with %s and the "
                       "output of HEDDLE_LOG=1. HEDDLE_ENGINE=reference may get round it.",
                       cause, input);
}

static bool refuse_start(int cause, struct heddle_error *error)
{
    return heddle_fail(error, "the system does not start the compiler (%s). Check the limits of ulimit.",
                       strerror(cause));
}

static void log_command(const char *const *words)
{
    struct heddle_error line = {"running"};
    for (; *words; words++)
        heddle_fail(&line, "%s %s", line.message, *words);
    heddle_log("%s", line.message);
}

bool compiler_run(const char *const *options, const char *input, const char *output,
                  struct heddle_error *error)
{
    enum { SHELL_WORDS = 3, OTHER_WORDS = 4 };
    const char *command[SHELL_WORDS + COMPILER_MAX_OPTIONS + OTHER_WORDS] = {"/bin/sh", "-c",
                                                                             reporting_script, compiler_path};
    int count = SHELL_WORDS + 1;
    while (*options)
        command[count++] = *options++;
    command[count++] = input;
    command[count] = output;
    log_command(command + SHELL_WORDS);

    /* Not a pipe, whose end would never come if another thread forked meanwhile. */
    int transcript = memfd_create("heddle-compile", MFD_CLOEXEC);
    if (transcript < 0)
        return refuse_start(errno, error);
    pid_t child = 0;
    int failure = spawn(command, transcript, &child);
    struct outcome outcome;
    if (!failure) {
        /* ECHILD, too, means that the child has ended. */
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
        read_outcome(transcript, &outcome);
    }
    close(transcript);
    return failure ? refuse_start(failure, error) : judge(&outcome, input, error);
}
