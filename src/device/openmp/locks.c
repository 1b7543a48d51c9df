/* OpenMP's locks. Both kinds are as large as a pointer. */
#include "device/openmp/state.h"

struct lock {
    uint32_t owner; /* 0 while the lock is free */
    /* Of a nestable lock. Only the owning thread touches these. */
    uint16_t task;
    uint16_t depth;
};

/* A thread's tasks run one inside the other, so their place in that nest tells them apart. */
static uint16_t own_task(void)
{
    enum { TASK_BITS = 11 };
    return (uint16_t)((current_task()->level << TASK_BITS) + current_task()->in_explicit_task);
}

static uint32_t own_identity(void)
{
    return team_number() * HEDDLE_MAX_BLOCK_THREADS + current_task()->outer_thread + 1;
}

int omp_test_lock(struct lock *lock)
{
    uint32_t unowned = 0;
    return __atomic_compare_exchange_n(&lock->owner, &unowned, own_identity(), false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

void omp_set_lock(struct lock *lock)
{
    while (!omp_test_lock(lock))
        step_aside();
}

void omp_unset_lock(struct lock *lock)
{
    unlock(&lock->owner);
}

/* flang's `critical`, at which all lanes of a warp arrive together. */
void __kmpc_critical_among_lanes(struct ident *, int32_t, struct lock *lock)
{
    omp_set_lock(lock);
}

void __kmpc_critical_with_hint_among_lanes(struct ident *, int32_t, struct lock *lock, uint32_t)
{
    omp_set_lock(lock);
}

static bool is_with_this_thread(const struct lock *lock)
{
    return __atomic_load_n(&lock->owner, __ATOMIC_RELAXED) == own_identity();
}

int omp_test_nest_lock(struct lock *lock)
{
    if (is_with_this_thread(lock) ? lock->task != own_task() : !omp_test_lock(lock))
        return 0;
    if (lock->depth == UINT16_MAX)
        __heddle_fail("a nestable lock is set more than 65535 times", NULL);
    lock->task = own_task();
    return ++lock->depth;
}

void omp_set_nest_lock(struct lock *lock)
{
    if (is_with_this_thread(lock) && lock->task != own_task())
        __heddle_fail("a task waits for a lock whose owner cannot go on until that task has ended", NULL);
    while (!omp_test_nest_lock(lock))
        step_aside();
}

void omp_unset_nest_lock(struct lock *lock)
{
    if (--lock->depth == 0)
        unlock(&lock->owner);
}

void omp_init_lock(struct lock *lock)
{
    *lock = (struct lock){0};
}

void omp_init_nest_lock(struct lock *lock)
{
    omp_init_lock(lock);
}

void omp_init_lock_with_hint(struct lock *lock, int)
{
    omp_init_lock(lock);
}

void omp_init_nest_lock_with_hint(struct lock *lock, int)
{
    omp_init_lock(lock);
}

void omp_destroy_lock(struct lock *) {}
void omp_destroy_nest_lock(struct lock *) {}
