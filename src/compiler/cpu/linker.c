#include "compiler/cpu/linker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "compiler/support/failure.h"

enum { MESSAGE_BYTES = 400, MOST_WORDS = 24 };

static const char *const libraries[] = {HEDDLE_KERNEL_LIBRARIES};

/* It leaves nothing behind. */
static int open_file_in_memory(void)
{
    int file = memfd_create("heddle-compile", MFD_CLOEXEC);
    if (file < 0)
        compiler_fail("the compiler cannot make a temporary file (%s).", strerror(errno));
    return file;
}

/* The command's options follow those that every run has. */
static struct linker spawn_linker(const struct target *target, const char *const *options)
{
    const char *command[MOST_WORDS] = {
        HEDDLE_LINKER, "-m", target->linker_emulation, "-shared", "--threads=1",
        "-o",          "-",  "/proc/self/fd/0"};
    const char **end = command;
    while (*end)
        end++;
    while (*options)
        *end++ = *options++;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        compiler_fail("the compiler cannot make a pipe (%s).", strerror(errno));
    struct linker linker = {
        .input = ends[1], .result = open_file_in_memory(), .transcript = open_file_in_memory()};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, linker.result, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, linker.transcript, STDERR_FILENO);
    int failure = posix_spawn(&linker.process, command[0], &files, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure)
        compiler_fail("the linker %s does not start (%s). Install it.", command[0], strerror(failure));
    close(ends[0]);
    return linker;
}

/* Another architecture's libraries are not here, so an empty one of the same name stands for each. */
static struct linker start_for_another_machine(const struct target *target)
{
    enum { COUNT = COUNT_OF(libraries), OPTIONS = 3 };
    struct linker makers[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        makers[i] = spawn_linker(target, (const char *const[]){"-soname", basename(libraries[i]), NULL});
    const char *options[OPTIONS + COUNT + 1] = {"-z", "now", "--eh-frame-hdr"};
    char paths[COUNT][sizeof "/proc/self/fd/2147483647"];
    int stubs[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        /* A linker script that says nothing. */
        stubs[i] = linker_finish(&makers[i], "\n", 1);
        fcntl(stubs[i], F_SETFD, 0);
        snprintf(paths[i], sizeof *paths, "/proc/self/fd/%d", stubs[i]);
        options[OPTIONS + i] = paths[i];
    }
    struct linker linker = spawn_linker(target, options);
    for (size_t i = 0; i < COUNT; i++)
        close(stubs[i]);
    return linker;
}

struct linker linker_start(const struct target *target)
{
    if (!is_native(target))
        return start_for_another_machine(target);
    return spawn_linker(target, (const char *const[]){"-z", "now", "--eh-frame-hdr", "-z", "defs",
                                                      "--as-needed", HEDDLE_KERNEL_LIBRARIES, NULL});
}

int linker_finish(struct linker *linker, const void *object, size_t bytes)
{
    /* If the linker has died, its own words say more than a broken pipe. */
    signal(SIGPIPE, SIG_IGN);
    FILE *input = fdopen(linker->input, "w");
    bool is_sent = input && fwrite(object, bytes, 1, input) == 1;
    is_sent &= (input ? fclose(input) : close(linker->input)) == 0;
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(linker->process, &status, 0)) < 0 || status != 0 || !is_sent) {
        char message[MESSAGE_BYTES] = "";
        if (pread(linker->transcript, message, sizeof message - 1, 0) <= 0)
            compiler_fail("the linker ended without a word. Check that the machine has memory to spare.");
        compiler_fail("it does not link (%.*s).", (int)strcspn(message, "\n"), message);
    }
    close(linker->transcript);
    return linker->result;
}
