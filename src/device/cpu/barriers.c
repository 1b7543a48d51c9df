/* NVIDIA's barriers and fences, and the ways in which a thread steps aside. */
#include "device/cpu/primitives.h"

enum { WHOLE_BLOCK = 0 };

static BLOCK_SHARED uint32_t barrier_votes;

void __heddle_nvvm_barrier_cta_sync_aligned_all(uint32_t id)
{
    __heddle_aligned_barrier(id, WHOLE_BLOCK);
}

void __heddle_nvvm_barrier_cta_sync_aligned_count(uint32_t id, uint32_t threads)
{
    __heddle_aligned_barrier(id, threads);
}

void __heddle_nvvm_barrier_cta_sync_all(uint32_t id)
{
    __heddle_barrier(id, WHOLE_BLOCK);
}

void __heddle_nvvm_barrier_cta_sync_count(uint32_t id, uint32_t threads)
{
    __heddle_barrier(id, threads);
}

/* Every thread clears the count, since any one of them may have exited. */
uint32_t __heddle_nvvm_barrier_cta_red_popc_aligned_all(uint32_t id, bool vote)
{
    uint32_t *votes = (uint32_t *)&barrier_votes;
    __heddle_aligned_barrier(id, WHOLE_BLOCK);
    *votes = 0;
    __heddle_aligned_barrier(id, WHOLE_BLOCK);
    __atomic_fetch_add(votes, vote, __ATOMIC_RELAXED);
    __heddle_aligned_barrier(id, WHOLE_BLOCK);
    return *votes;
}

bool __heddle_nvvm_barrier_cta_red_or_aligned_all(uint32_t id, bool vote)
{
    return __heddle_nvvm_barrier_cta_red_popc_aligned_all(id, vote) != 0;
}

bool __heddle_nvvm_barrier_cta_red_and_aligned_all(uint32_t id, bool vote)
{
    return __heddle_nvvm_barrier_cta_red_popc_aligned_all(id, !vote) == 0;
}

/* A block never leaves its CPU thread. */
void __heddle_nvvm_membar_cta(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

void __heddle_nvvm_membar_gl(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __heddle_nvvm_membar_sys(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __heddle_nvvm_nanosleep(uint32_t)
{
    __heddle_yield();
}

_Noreturn void __heddle_nvvm_exit(void)
{
    __heddle_exit_thread();
}
