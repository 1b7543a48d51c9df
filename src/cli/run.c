/* `heddle run`, and the same for the commands that watch a program. */
#include "cli/run.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/settings.h"
#include "base/system_calls.h"
#include "cli/commands.h"

enum { TICK_MILLISECONDS = 50 };

static void choose_our_driver(void)
{
    struct heddle_error error;
    if (!heddle_settings_get(&error))
        heddle_die("%s", error.message);
    char *folder = private_folder(), *driver = format_or_die("%s/libheddle-opencl.so", folder);
    if (access(driver, R_OK) != 0)
        heddle_die("the OpenCL driver %s is missing (%s). Build or install Heddle again.", driver,
                   strerror(errno));
    /* ocl-icd takes a library for its vendors. Khronos's loader finds no vendors there, and takes the file
     * names. */
    setenv("OCL_ICD_VENDORS", driver, true);
    setenv("OCL_ICD_FILENAMES", driver, true);
    free(driver);
    free(folder);
    const char *type = getenv("HEDDLE_OPENCL_TYPE");
    if (!type || !*type)
        setenv("HEDDLE_OPENCL_TYPE", "any", true);
}

int execute(char **command)
{
    choose_our_driver();
    const char *name = command[0], *hint = "";
    execvp(name, command);
    int cause = errno;
    if (cause == ENOENT && !strchr(name, '/') && access(name, F_OK) == 0)
        hint = access(name, X_OK) == 0 ? " Put ./ before a program in this folder."
                                       : " The file of that name is no program; build it first.";
    fprintf(stderr, "heddle: cannot run '%s': %s.%s\n", name, strerror(cause), hint);
    return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

int command_run(int count, char **arguments)
{
    (void)count;
    return execute(operands_without_options(
        arguments, "run takes a program and its arguments, as in 'heddle run clinfo'."));
}

static volatile sig_atomic_t child;

static void pass_signal_on(int number)
{
    kill(child, number);
}

struct disposition {
    int signal;
    sighandler_t handler;
};

/* A second call undoes the first, so that what was ignored, as under nohup, is ignored again. */
static void swap_handlers(struct disposition *dispositions)
{
    for (struct disposition *each = dispositions; each->signal; each++)
        each->handler = signal(each->signal, each->handler);
}

static int wait_for_child(void (*tick)(void *state), void *state)
{
    /* A terminal sends the first two to the program as well. */
    struct disposition meanwhile[] = {
        {SIGINT, SIG_IGN}, {SIGQUIT, SIG_IGN}, {SIGTERM, pass_signal_on}, {SIGHUP, pass_signal_on}, {0}};
    swap_handlers(meanwhile);
    /* Without one, the end of the program is noticed a tick late. */
    struct pollfd ending = {system_watch_process(child), POLLIN, 0};
    int status = 0;
    while (TEMP_FAILURE_RETRY(waitpid(child, &status, tick ? WNOHANG : 0)) == 0 && tick) {
        poll(&ending, 1, TICK_MILLISECONDS);
        tick(state);
    }
    close(ending.fd);
    swap_handlers(meanwhile);
    return status;
}

int run_and_wait(char **command, void (*tick)(void *state), void *state)
{
    fflush(NULL);
    /* If it is ignored, as a parent may have it, there is no status to wait for. */
    signal(SIGCHLD, SIG_DFL);
    child = fork();
    if (child < 0)
        heddle_die("cannot start %s: %s.", command[0], strerror(errno));
    if (child == 0) {
        int failure = execute(command);
        fflush(stderr);
        _exit(failure);
    }
    int status = wait_for_child(tick, state);
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    /* The shell sees only this program, and so says nothing of a crash. */
    if (WTERMSIG(status) != SIGINT && WTERMSIG(status) != SIGPIPE)
        fprintf(stderr, "heddle: %s was ended by a signal: %s.\n", command[0], strsignal(WTERMSIG(status)));
    return STATUS_SIGNAL + WTERMSIG(status);
}
