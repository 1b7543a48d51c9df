#include "runtime/tool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/log.h"
#include "base/system_calls.h"

enum { PATIENCE_MILLISECONDS = 2000 };

/* A program that ignores SIGCHLD, or reaps every child, leaves waitpid no status to return. So a shell waits
 * for the tool, and adds the status to what it printed. The arguments reach it as words, never as code.
 */
static const char reporting_script[] = "\"$0\" \"$@\"; printf '\\n%3d' $?";
enum { STATUS_TEXT_BYTES = 4 };

/* Each may be null. */
struct run {
    const char *input, *subject;
    _Atomic pid_t *process_group;
};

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

static void close_other_files(posix_spawn_file_actions_t *files)
{
#if __GLIBC_PREREQ(2, 34)
    posix_spawn_file_actions_addclosefrom_np(files, STDERR_FILENO + 1);
#else
    /* This misses a file that another thread opens meanwhile. */
    DIR *folder = opendir("/proc/self/fd");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (atoi(entry->d_name) > STDERR_FILENO)
            posix_spawn_file_actions_addclose(files, atoi(entry->d_name));
    if (folder)
        closedir(folder);
#endif
}

/* The child starts with default signal settings and none of the program's files. Returns an errno value. */
static int spawn(const char *const *command, const struct run *run, int transcript, pid_t *child)
{
    char **environment = environment_without_preloads();
    if (!environment)
        return ENOMEM;

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, transcript, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, transcript, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, run->input ? run->input : "/dev/null", O_RDONLY,
                                     0);
    close_other_files(&files);

    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                              (run->process_group ? POSIX_SPAWN_SETPGROUP : 0));

    int failure = posix_spawn(child, command[0], &files, &attributes, (char *const *)command, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    free(environment);
    return failure;
}

static bool read_outcome(int transcript, struct tool_outcome *outcome)
{
    off_t length = lseek(transcript, 0, SEEK_END);
    *outcome = (struct tool_outcome){.status = -1, .printed = calloc(length < 0 ? 1 : length + 1, 1)};
    if (!outcome->printed)
        return false;
    if (length < STATUS_TEXT_BYTES || pread(transcript, outcome->printed, length, 0) != length)
        return true;
    char *tail = outcome->printed + length - STATUS_TEXT_BYTES, *end;
    long status = strtol(tail, &end, 10);
    if (*tail == '\n' && !*end) {
        outcome->status = (int)status;
        *tail = '\0';
    }
    return true;
}

static bool tells_of_memory(const char *printed)
{
    return strstr(printed, "of memory") || strstr(printed, "allocate memory") ||
           strstr(printed, "memory to spare") || strstr(printed, "failed to map");
}

static bool has_run(const struct tool_outcome *outcome, struct heddle_error *error)
{
    if (*outcome->printed)
        heddle_log("the compiler printed: %s", outcome->printed);
    /* LLVM takes hundreds of megabytes of address space, and fails in many ways without them. */
    struct limit_text limit = describe_memory_limit();
    if (*limit.text && outcome->status != 0 &&
        (outcome->status != TOOL_REFUSED || tells_of_memory(outcome->printed)))
        return heddle_fail_as(
            error, HEDDLE_ERROR_HOST_MEMORY,
            "the compiler has failed, and %s, which may be too little for it. Raise that limit, or "
            "run heddle precompile without it.",
            limit.text);
    if (is_status_of_failed_start(outcome->status))
        return heddle_fail(
            error, "the compiler does not start (%.*s). Check the limits of ulimit, or install Heddle again.",
            (int)strcspn(outcome->printed, "\n"), outcome->printed);
    if (outcome->status < 0 || outcome->status == STATUS_SIGNAL + SIGKILL)
        return heddle_fail(error, "the compiler was killed. Check that the machine has memory to spare.");
    return true;
}

void tool_describe_end(int status, char *text, size_t room)
{
    if (status > STATUS_SIGNAL)
        snprintf(text, room, "%s", strsignal(status - STATUS_SIGNAL));
    else
        snprintf(text, room, "exit status %d", status);
}

static void print_for_shell(FILE *line, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:@%";
    if (*word && !word[strspn(word, plain)]) {
        fprintf(line, " %s", word);
        return;
    }
    fputs(" '", line);
    for (; *word; word++)
        fprintf(line, *word == '\'' ? "'\\%c'" : "%c", *word);
    fputc('\'', line);
}

/* So that it can be run again by hand. */
static void log_command(const char *const *command)
{
    char *text = NULL;
    size_t bytes;
    FILE *line = open_memstream(&text, &bytes);
    for (; line && *command; command++)
        print_for_shell(line, *command);
    if (line && fclose(line) == 0)
        heddle_log("running%s", text);
    free(text);
}

static const char **command_for_shell(const char *const *command)
{
    enum { SHELL_WORDS = 3 };
    size_t count = 0;
    while (command[count])
        count++;
    const char **words = calloc(SHELL_WORDS + count + 1, sizeof *words);
    if (words) {
        memcpy(words, (const char *[]){"/bin/sh", "-c", reporting_script}, SHELL_WORDS * sizeof *words);
        memcpy(words + SHELL_WORDS, command, count * sizeof *words);
    }
    return words;
}

static void announce_if_long(pid_t child, const char *subject)
{
    struct pollfd ending = {system_watch_process(child), POLLIN, 0};
    if (ending.fd < 0)
        return;
    if (poll(&ending, 1, PATIENCE_MILLISECONDS) == 0)
        fprintf(stderr, "heddle: still compiling %s. Later runs will find it in the cache.\n", subject);
    close(ending.fd);
}

/* Returns an errno value. */
static int run_to_end(const char *const *words, const struct run *run, struct tool_outcome *outcome)
{
    /* Not a pipe, whose end would never come if another thread forked meanwhile. */
    int transcript = memfd_create("heddle-compile", MFD_CLOEXEC);
    if (transcript < 0)
        return errno;
    pid_t child = 0;
    int failure = spawn(words, run, transcript, &child);
    if (!failure) {
        if (run->subject && isatty(STDERR_FILENO))
            announce_if_long(child, run->subject);
        if (run->process_group)
            atomic_store_explicit(run->process_group, child, memory_order_relaxed);
        /* ECHILD, too, means that the child has ended. */
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
        if (run->process_group)
            atomic_store_explicit(run->process_group, 0, memory_order_relaxed);
        failure = read_outcome(transcript, outcome) ? 0 : ENOMEM;
    }
    close(transcript);
    return failure;
}

static bool run_tool(const char *const *command, struct run run, struct tool_outcome *outcome,
                     struct heddle_error *error)
{
    *outcome = (struct tool_outcome){0};
    log_command(command);
    const char **words = command_for_shell(command);
    int failure = words ? run_to_end(words, &run, outcome) : ENOMEM;
    free(words);
    if (!outcome->printed)
        return heddle_fail(error, "the system does not start the compiler (%s). Check the limits of ulimit.",
                           strerror(failure));
    if (has_run(outcome, error))
        return true;
    free(outcome->printed);
    outcome->printed = NULL;
    return false;
}

bool tool_run(const char *const *command, const char *input, const char *subject,
              struct tool_outcome *outcome, struct heddle_error *error)
{
    return run_tool(command, (struct run){input, .subject = subject}, outcome, error);
}

bool tool_run_apart(const char *const *command, _Atomic pid_t *process_group, struct tool_outcome *outcome,
                    struct heddle_error *error)
{
    return run_tool(command, (struct run){.process_group = process_group}, outcome, error);
}
