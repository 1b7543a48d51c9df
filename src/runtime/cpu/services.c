#include "runtime/cpu/services.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "abi/child_launch.h"
#include "abi/device.h"
#include "base/clock.h"
#include "check/check.h"
#include "check/screen/screen.h"
#include "runtime/cpu/memory.h"
#include "runtime/cpu/print.h"

_Noreturn void service_fail(const struct heddle_block *block, const char *what, const char *where)
{
    struct share *share = share_of(block);
    size_t length = strlen(what);
    bool is_first =
        grid_fail(share->grid, "failed%s%s in block (%" PRIu32 ", %" PRIu32 ", %" PRIu32 "): %s%s",
                  where ? " at " : "", where ? where : "", block->id[0], block->id[1], block->id[2], what,
                  length > 0 && what[length - 1] == '.' ? "" : ".");
    if (is_first && strncmp(what, HEDDLE_ASSERTION_PREFIX, strlen(HEDDLE_ASSERTION_PREFIX)) == 0)
        share->grid->error->fault = HEDDLE_FAULT_ASSERTION;
    context_resume(&share->host);
}

/* What it is about to do could not be undone. */
static void end_screening(const struct heddle_block *block)
{
    if (share_of(block)->grid->is_screened)
        service_fail(block, "it prints, allocates or launches", NULL);
}

int32_t service_print(const struct heddle_block *block, uint32_t is_error, const char *format,
                      const void *arguments)
{
    end_screening(block);
    if (share_of(block)->grid->is_checked)
        check_note_output();
    share_of(block)->holds_locks = true;
    int32_t printed = print_packed(is_error ? stderr : stdout, format, arguments);
    share_of(block)->holds_locks = false;
    return printed;
}

void *service_allocate(const struct heddle_block *block, uint64_t bytes, uint64_t alignment)
{
    if (bytes > cpu_memory_total() || !powerof2(alignment))
        return NULL;
    if (share_of(block)->grid->is_checked)
        return check_heap_allocate(bytes, alignment);
    if (share_of(block)->grid->is_screened && alignment == HEDDLE_RECORDS_ALIGNMENT && !block->launcher)
        return screen_library_memory(block->screen, bytes);
    end_screening(block);
    void *memory = NULL;
    share_of(block)->holds_locks = true;
    int failure = posix_memalign(&memory, MAX(alignment, alignof(max_align_t)), MAX(bytes, 1));
    share_of(block)->holds_locks = false;
    return failure ? NULL : memory;
}

void service_release(const struct heddle_block *block, void *memory)
{
    if (share_of(block)->grid->is_screened && screen_owns(memory))
        return;
    end_screening(block);
    share_of(block)->holds_locks = true;
    if (share_of(block)->grid->is_checked)
        check_heap_release(memory);
    else
        free(memory);
    share_of(block)->holds_locks = false;
}

uint64_t service_nanoseconds(const struct heddle_block *block)
{
    (void)block;
    return nanoseconds_now();
}

uint32_t service_launch_child(const struct heddle_block *block, const struct heddle_child_launch *child)
{
    end_screening(block);
    if (!block->launcher)
        service_fail(block, "it launches a kernel, which only a CUDA kernel can", NULL);
    share_of(block)->holds_locks = true;
    uint32_t refusal = block->launcher->take(block->launcher, child);
    share_of(block)->holds_locks = false;
    return refusal;
}

void fail_for_block_memory(struct grid *grid)
{
    grid_fail(grid,
              "finds no memory for its threads, whose variables take %" PRIu64 " bytes of stack and %" PRIu64
              " more for each block. Use smaller private arrays or fewer threads, or raise ulimit -v.",
              grid->kernel->stack_bytes, grid->kernel->frame_bytes + grid->shared_bytes);
}

_Noreturn void fail_for_barrier_number(const struct heddle_block *block)
{
    service_fail(block, "a barrier's number is out of range. Use the barriers 0 to 15.", NULL);
}

static void describe_wait(struct heddle_error *report, uint32_t thread, struct thread_wait wait)
{
    if (wait.kind == WAITS_AT_BARRIER)
        heddle_fail(report, "%s thread %" PRIu32 " waits at barrier %" PRIu64, report->message, thread,
                    wait.operand);
    else
        heddle_fail(report, "%s thread %" PRIu32 " waits in a %s with the mask 0x%08" PRIx64, report->message,
                    thread, wait.kind == WAITS_IN_SHUFFLE ? "shuffle" : "vote or warp barrier", wait.operand);
}

/* Names the first thread, and the first that waits for something else. */
_Noreturn void fail_for_deadlock(const struct heddle_block *block, uint32_t threads,
                                 struct thread_wait (*wait_of)(const void *context, uint32_t thread),
                                 const void *context)
{
    struct heddle_error report = {.message = "deadlock:"};
    struct thread_wait first = {0};
    for (uint32_t thread = 0; thread < threads; thread++) {
        struct thread_wait wait = wait_of(context, thread);
        if (wait.kind == WAITS_FOR_NOTHING || (wait.kind == first.kind && wait.operand == first.operand))
            continue;
        if (first.kind != WAITS_FOR_NOTHING) {
            heddle_fail(&report, "%s while", report.message);
            describe_wait(&report, thread, wait);
            break;
        }
        first = wait;
        describe_wait(&report, thread, wait);
    }
    heddle_fail(&report,
                "%s, and no thread can go on. Make every thread that a barrier or a mask names reach it.",
                report.message);
    service_fail(block, report.message, NULL);
}
