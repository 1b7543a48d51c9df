/* Stacks for single threads. A call that could not be inlined runs on a fiber if it may have to stop half
 * way, and alloca takes its memory from a stack that is the thread's own. */
#include <stdlib.h>

#include "runtime/cpu/services.h"
#include "runtime/cpu/simd/state.h"

/* It lies at the top of its own stack. */
struct lane_fiber {
    alignas(16) struct context context;
    struct context caller;
    struct stack *stack;
    enum heddle_fiber_state state;
    heddle_kernel_entry *function;
    char *shared, *frame;
    uint32_t number;
    uint32_t deep_polls;
};

static void give_back(struct resident *resident, struct stacks *stacks, struct stack *stack)
{
    if (!stacks_give_back(stacks, stack))
        service_fail(&resident->running.block, "a thread overflowed its stack. Recurse less deeply.", NULL);
}

void leave_fiber(struct resident *resident, enum heddle_fiber_state state)
{
    resident->fiber->state = state;
    context_switch(&resident->fiber->context, &resident->fiber->caller);
}

/* If lanes that recurse without end took turns, all would fill their stacks before one overflowed. So a fiber
 * has long turns once it is deeper than any thread of a GPU can be. */
void poll_on_fiber(struct resident *resident)
{
    enum { DEEPEST_ON_A_GPU = 512 << 10, POLLS_IN_A_DEEP_TURN = 1 << 23 };
    struct lane_fiber *fiber = resident->fiber;
    size_t depth = (size_t)((char *)fiber - (char *)__builtin_frame_address(0));
    if (depth <= DEEPEST_ON_A_GPU + worker_of(resident)->share.grid->kernel->stack_bytes ||
        ++fiber->deep_polls % POLLS_IN_A_DEEP_TURN == 0)
        leave_fiber(resident, HEDDLE_FIBER_SUSPENDED);
}

static void run_fiber(void *argument)
{
    struct resident *resident = argument;
    const struct lane_fiber *fiber = resident->fiber;
    fiber->function(&resident->running.block, fiber->shared, fiber->frame, fiber->number);
    leave_fiber(resident, HEDDLE_FIBER_RETURNED);
}

uint32_t service_run_on_fiber(const struct heddle_block *block, void **fiber, heddle_kernel_entry *function,
                              char *shared, char *frame, uint32_t number)
{
    struct resident *resident = resident_of(block);
    struct stacks *stacks = &worker_of(resident)->workspace->block_stacks;
    struct lane_fiber *running = resident->fiber = *fiber;
    if (running) {
        context_switch(&running->caller, &running->context);
    } else {
        struct stack *stack = stacks_take(stacks);
        if (!stack)
            fail_for_memory(resident);
        *fiber = resident->fiber = running = (struct lane_fiber *)stack->top - 1;
        *running = (struct lane_fiber){
            .stack = stack, .function = function, .shared = shared, .frame = frame, .number = number};
        context_start(&running->caller, (char *)running, run_fiber, resident);
    }
    resident->fiber = NULL;
    if (running->state != HEDDLE_FIBER_SUSPENDED)
        give_back(resident, stacks, running->stack);
    return running->state;
}

static size_t thread_count(const struct heddle_block *block)
{
    return (size_t)block->size[0] * block->size[1] * block->size[2];
}

char *service_thread_stack(const struct heddle_block *block, uint32_t thread)
{
    struct resident *resident = resident_of(block);
    if (!resident->thread_stacks)
        resident->thread_stacks = (struct stack **)calloc(thread_count(block), sizeof(struct stack *));
    if (!resident->thread_stacks)
        fail_for_memory(resident);
    struct stack **stack = &resident->thread_stacks[thread];
    if (!*stack)
        *stack = stacks_take(&worker_of(resident)->workspace->fiber_stacks);
    if (!*stack)
        fail_for_memory(resident);
    return (*stack)->top;
}

void release_thread_stacks(struct resident *resident)
{
    for (size_t thread = thread_count(&resident->running.block); thread-- > 0;) {
        if (resident->thread_stacks[thread])
            give_back(resident, &worker_of(resident)->workspace->fiber_stacks,
                      resident->thread_stacks[thread]);
        resident->thread_stacks[thread] = NULL;
    }
}
