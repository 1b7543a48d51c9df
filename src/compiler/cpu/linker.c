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

#include "compiler/support/failure.h"

enum { MESSAGE_BYTES = 400 };

/* It leaves nothing behind. */
static int open_file_in_memory(void)
{
    int file = memfd_create("heddle-compile", MFD_CLOEXEC);
    if (file < 0)
        compiler_fail("the compiler cannot make a temporary file (%s).", strerror(errno));
    return file;
}

struct linker linker_start(void)
{
    const char *const command[] = {HEDDLE_LINKER,
                                   "-shared",
                                   "-z",
                                   "defs",
                                   "-z",
                                   "now",
                                   "--eh-frame-hdr",
                                   "--threads=1",
                                   "-o",
                                   "-",
                                   "/proc/self/fd/0",
                                   "--as-needed",
                                   HEDDLE_KERNEL_LIBRARIES,
                                   NULL};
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
