/* Switching between stacks. Only the registers that a call preserves are saved: floating-point modes and the
 * signal mask stay with the host thread. */
#ifndef HEDDLE_RUNTIME_CPU_CONTEXT_H
#define HEDDLE_RUNTIME_CPU_CONTEXT_H

struct context {
    void *stack_pointer;
};

/* Both save the caller in `from`, and return when something switches to that. */
void context_switch(struct context *from, const struct context *to);
/* `top` is aligned to 16 bytes, and `entry` never returns. The stack may be the caller's own, if the caller
 * is never to be resumed. */
void context_start(struct context *from, char *top, void (*entry)(void *), void *argument);

/* Abandons the caller. */
_Noreturn void context_resume(const struct context *to);

#endif
