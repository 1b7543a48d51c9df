#include "cli/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/words.h"
#include "cli/commands.h"
#include "runtime/files.h"
#include "runtime/tool.h"

static char *folder;

static void remove_folder(void)
{
    remove_tree(folder);
}

/* The driver names its own temporary files there too. */
static void make_folder(void)
{
    const char *temporaries = getenv("TMPDIR");
    folder = format_or_die("%s/heddle-XXXXXX", temporaries && *temporaries ? temporaries : P_tmpdir);
    if (!mkdtemp(folder) || atexit(remove_folder) != 0 || setenv("TMPDIR", folder, true) != 0)
        heddle_die("cannot make the folder %s: %s.", folder, strerror(errno));
}

static void add_job(struct plan *plan, const char *text)
{
    plan->jobs = allocated(reallocarray(plan->jobs, plan->count + 1, sizeof *plan->jobs));
    struct command_line *job = &plan->jobs[plan->count++];
    *job = (struct command_line){0};
    struct splitter splitter = {text, allocated(malloc(strlen(text) + 1)), 0};
    for (const char *word = splitter.room; splitter_append_word(&splitter); word = ++splitter.room)
        line_add(job, word);
} /* NOLINT(clang-analyzer-unix.Malloc): the words are in the room */

struct plan ask_for_plan(const struct command_line *driver, bool shows_all)
{
    make_folder();
    struct command_line question = {0};
    LINE_ADD(&question, driver->words[0], "-###");
    line_add_all(&question, driver->words + 1, driver->count - 1);
    line_add(&question, NULL);
    struct tool_outcome answer;
    struct heddle_error error;
    if (!tool_run(question.words, NULL, NULL, &answer, &error))
        heddle_die("%s", error.message);
    struct plan plan = {.folder = folder};
    for (const char *text; (text = strsep(&answer.printed, "\n"));) {
        bool is_message = strstr(text, "error: ") || strstr(text, "warning: ");
        if (strncmp(text, " \"", 2) == 0)
            add_job(&plan, text);
        /* flang warns of the version, which is our choice. */
        else if (is_message ? !strstr(text, "OpenMP support for") : shows_all && *text)
            fprintf(stderr, "%s\n", text);
    }
    if (answer.status)
        exit(EXIT_FAILURE);
    return plan;
}

void run_directly(struct command_line *command, const char *output)
{
    line_add(command, NULL);
    command->count--;
    signal(SIGCHLD, SIG_DFL);
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0 ||
        (output && posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY, 0) != 0))
        heddle_die("there is no memory left.");
    pid_t child;
    int status, failure = posix_spawnp(&child, command->words[0], &actions, NULL,
                                       (char *const *)command->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        heddle_die("cannot run %s: %s.", command->words[0], strerror(failure));
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        heddle_die("cannot wait for %s: %s.", command->words[0], strerror(errno));
    if (WIFSIGNALED(status))
        heddle_die("%s was ended by a signal: %s.", command->words[0], strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status))
        exit(WEXITSTATUS(status));
}
