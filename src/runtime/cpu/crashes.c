#include "runtime/cpu/crashes.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/machine.h"
#include "base/settings.h"
#include "runtime/cpu/grid.h"

enum { SIGNAL_STACK_BYTES = 64 << 10 };

static bool is_checked; /* set before the handlers are */

static struct iovec part(const char *text)
{
    return (struct iovec){(char *)text, strlen(text)};
}

struct crash {
    enum heddle_fault fault;
    const char *cause, *advice;
};

static struct crash diagnose(const struct workspace *workspace, int number, const siginfo_t *details)
{
    if (number == MACHINE_TRAP_SIGNAL)
        return (struct crash){HEDDLE_FAULT_OTHER, "crashed where its code has no defined behaviour.",
                              " Run the program under 'heddle check'."};
    if (stacks_hold(&workspace->block_stacks, details->si_addr) ||
        stacks_hold(&workspace->fiber_stacks, details->si_addr))
        return (struct crash){HEDDLE_FAULT_STACK, "overflowed its stack. Recurse less deeply.",
                              " If a bug may be the cause, run 'heddle check'."};
    return (struct crash){HEDDLE_FAULT_ADDRESS, "crashed on a bad address.",
                          " Run the program under 'heddle check' to find the access."};
}

static void describe_crash(const char *location, struct crash crash)
{
    static atomic_flag is_described = ATOMIC_FLAG_INIT;
    /* The first thread's message has to be out before another ends the process. */
    if (atomic_flag_test_and_set_explicit(&is_described, memory_order_relaxed)) {
        sleep(1);
        return;
    }
    const struct iovec message[] = {
        part("heddle: kernel at "),           part(location), part(" "), part(crash.cause),
        part(is_checked ? "" : crash.advice), part("\n")};
    (void)!writev(STDERR_FILENO, message, COUNT_OF(message));
}

/* The worker leaves the handler as it leaves a kernel that has failed. */
static _Noreturn void contain(struct share *share, struct crash crash, const ucontext_t *interrupted)
{
    if (grid_fail(share->grid, "%s%s", crash.cause, crash.advice))
        share->grid->error->fault = crash.fault;
    pthread_sigmask(SIG_SETMASK, &interrupted->uc_sigmask, NULL);
    context_resume(&share->host);
}

static void handle_crash(int number, siginfo_t *details, void *context)
{
    bool was_caused = details->si_code > 0;
    const struct workspace *workspace = workspace_find();
    struct share *share = was_caused && workspace ? workspace->running : NULL;
    if (share && share->grid->model.flags & HEDDLE_LAUNCH_CONTAINS_CRASHES && !share->holds_locks)
        contain(share, diagnose(workspace, number, details), context);
    if (share && share->grid->location)
        describe_crash(share->grid->location, diagnose(workspace, number, details));
    /* A fault happens again on return, and then leaves the core dump that it would have. */
    signal(number, SIG_DFL);
    if (!was_caused)
        raise(number);
}

static void handle_unhandled_signals(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, MACHINE_TRAP_SIGNAL};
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
