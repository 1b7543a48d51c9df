/* The services of abi/kernel.h that both engines share. */
#ifndef HEDDLE_RUNTIME_CPU_SERVICES_H
#define HEDDLE_RUNTIME_CPU_SERVICES_H

#include "runtime/cpu/grid.h"

_Noreturn void service_fail(const struct heddle_block *block, const char *what, const char *where);
int32_t service_print(const struct heddle_block *block, uint32_t is_error, const char *format,
                      const void *arguments);
void *service_allocate(const struct heddle_block *block, uint64_t bytes, uint64_t alignment);
void service_release(const struct heddle_block *block, void *memory);
uint64_t service_nanoseconds(const struct heddle_block *block);
uint32_t service_launch_child(const struct heddle_block *block, const struct heddle_child_launch *child);

#define COMMON_SERVICES                                                                                     \
    .fail = service_fail, .print = service_print, .allocate = service_allocate, .release = service_release, \
    .nanoseconds = service_nanoseconds, .launch_child = service_launch_child

/* Fails the launch for want of memory to run a block in. */
void fail_for_block_memory(struct grid *grid);
_Noreturn void fail_for_barrier_number(const struct heddle_block *block);

struct thread_wait {
    enum { WAITS_FOR_NOTHING, WAITS_IN_SHUFFLE, WAITS_IN_BALLOT, WAITS_AT_BARRIER } kind;
    uint64_t operand; /* the mask, or the barrier's number */
};

/* For a block in which no thread can go on. `wait_of` tells what each of the first `threads` waits for. */
_Noreturn void fail_for_deadlock(const struct heddle_block *block, uint32_t threads,
                                 struct thread_wait (*wait_of)(const void *context, uint32_t thread),
                                 const void *context);

#endif
