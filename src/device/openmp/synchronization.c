/* Barriers, and the constructs that let one thread, or one at a time, through. */
#include "device/openmp/team.h"

static void *BLOCK_SHARED copyprivate_source;

void __kmpc_barrier(struct ident *, int32_t)
{
    __heddle_team_barrier();
}

/* Cancellation is never enabled on the device, so these only report that nothing was cancelled. */
int32_t __kmpc_cancel_barrier(struct ident *, int32_t)
{
    __heddle_team_barrier();
    return false;
}

int32_t __kmpc_cancel(struct ident *, int32_t, int32_t)
{
    return false;
}

int32_t __kmpc_cancellationpoint(struct ident *, int32_t, int32_t)
{
    return false;
}

void __kmpc_flush(struct ident *)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

int32_t __kmpc_masked(struct ident *, int32_t, int32_t filter)
{
    return current_task()->thread == (uint32_t)filter;
}

int32_t __kmpc_master(struct ident *, int32_t)
{
    return current_task()->thread == 0;
}

int32_t __kmpc_single(struct ident *, int32_t)
{
    return current_task()->thread == 0;
}

void __kmpc_end_masked(struct ident *, int32_t) {}
void __kmpc_end_master(struct ident *, int32_t) {}
void __kmpc_end_single(struct ident *, int32_t) {}

EXPANDED void __kmpc_copyprivate(struct ident *, int32_t, uint64_t, void *list,
                                 void (*copy)(void *destination, void *source), int32_t is_source)
{
    if (current_task()->team_size == 1)
        return;
    if (is_source)
        copyprivate_source = list;
    __heddle_team_barrier();
    if (!is_source)
        copy(list, copyprivate_source);
    __heddle_team_barrier();
}

/* The lock is a device variable, so a critical region excludes other teams too, as it does under LLVM. */
void __kmpc_critical(struct ident *, int32_t, uint32_t *lock)
{
    __heddle_lock_between_warps(lock);
}

void __kmpc_critical_with_hint(struct ident *, int32_t, uint32_t *lock, uint32_t)
{
    __heddle_lock_between_warps(lock);
}

void __kmpc_end_critical(struct ident *, int32_t, uint32_t *lock)
{
    unlock(lock);
}
