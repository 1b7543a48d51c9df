#include "runtime/cpu/crashes.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/settings.h"

enum { SIGNAL_STACK_BYTES = 64 << 10 };

static bool is_checked; /* set before the handlers are */

static struct iovec part(const char *text)
{
    return (struct iovec){(char *)text, strlen(text)};
}

static void describe_crash(const struct workspace *workspace, int number, const siginfo_t *details)
{
    static atomic_flag is_described = ATOMIC_FLAG_INIT;
    /* The first thread's message has to be out before another ends the process. */
    if (atomic_flag_test_and_set_explicit(&is_described, memory_order_relaxed)) {
        sleep(1);
        return;
    }
    const char *cause = " crashed on a bad address.";
    const char *advice = " Run the program under 'heddle check' to find the access.";
    if (number == SIGILL) {
        cause = " crashed where its code has no defined behaviour.";
        advice = " Run the program under 'heddle check'.";
    } else if (stacks_hold(&workspace->block_stacks, details->si_addr) ||
               stacks_hold(&workspace->fiber_stacks, details->si_addr)) {
        cause = " overflowed its stack. Recurse less deeply.";
        advice = " If a bug may be the cause, run 'heddle check'.";
    }
    const struct iovec message[] = {part("heddle: kernel at "), part(workspace->location), part(cause),
                                    part(is_checked ? "" : advice), part("\n")};
    (void)!writev(STDERR_FILENO, message, COUNT_OF(message));
}

static void handle_crash(int number, siginfo_t *details, void *context)
{
    (void)context;
    bool was_caused = details->si_code > 0;
    const struct workspace *workspace = workspace_find();
    if (was_caused && workspace && workspace->location)
        describe_crash(workspace, number, details);
    /* A fault happens again on return, and then leaves the core dump that it would have. */
    signal(number, SIG_DFL);
    if (!was_caused)
        raise(number);
}

static void handle_unhandled_signals(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL};
    const struct heddle_settings *settings = heddle_settings_get(&(struct heddle_error){0});
    is_checked = settings && settings->check;
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        struct sigaction action;
        if (sigaction(crashes[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(crashes[i],
                      &(struct sigaction){.sa_sigaction = handle_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK},
                      NULL);
    }
}

void crashes_watch_thread(struct workspace *workspace)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, handle_unhandled_signals);
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return;
    workspace->signal_stack = malloc(SIGNAL_STACK_BYTES);
    if (workspace->signal_stack)
        sigaltstack(&(stack_t){.ss_sp = workspace->signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
}

void crashes_forget_thread(struct workspace *workspace)
{
    stack_t stack;
    if (workspace->signal_stack && sigaltstack(NULL, &stack) == 0 && stack.ss_sp == workspace->signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(workspace->signal_stack);
}
