/* The part of libomp's interface for compilers that this library calls, or stands in front of. The layouts
 * are those of clang's code. */
#ifndef HEDDLE_OPENMP_LIBOMP_H
#define HEDDLE_OPENMP_LIBOMP_H

#include <omp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "openmp/clang_abi.h"

struct task;
typedef int32_t task_routine(int32_t thread, struct task *task);

/* The task's private variables follow it. */
struct task {
    void *shareds;
    task_routine *routine;
    int32_t part;
    task_routine *destructors; /* only with TASK_HAS_DESTRUCTORS */
    void *priority;
};

enum { TASK_TIED = 0x01, TASK_HAS_DESTRUCTORS = 0x08, TASK_DETACHABLE = 0x40 };

enum dependence_kind {
    DEPEND_IN = 0x01,
    DEPEND_INOUT = 0x03,
    DEPEND_MUTEXINOUTSET = 0x04,
    DEPEND_ALL_MEMORY = 0x80,
};

struct dependence {
    uintptr_t address;
    size_t bytes;
    uint8_t kind;
};

static inline bool names_all_memory(const struct dependence *dependence)
{
    return (dependence->kind & DEPEND_ALL_MEMORY) || dependence->address == UINTPTR_MAX;
}

struct dependence_list {
    int32_t count;
    struct dependence *items;
};

int32_t __kmpc_global_thread_num(const struct source_location *location);
int32_t __kmpc_global_num_threads(const struct source_location *location);
struct task *__kmpc_omp_task_alloc(const struct source_location *location, int32_t thread, int32_t flags,
                                   size_t task_bytes, size_t shared_bytes, task_routine *routine);
void __kmpc_omp_task_begin_if0(const struct source_location *location, int32_t thread, struct task *task);
void __kmpc_omp_task_complete_if0(const struct source_location *location, int32_t thread, struct task *task);
omp_event_handle_t __kmpc_task_allow_completion_event(const struct source_location *location, int32_t thread,
                                                      struct task *task);
/* It points into libomp's record of the thread's current task, and so tells that task from all that live. */
void **__kmpc_omp_get_target_async_handle_ptr(int32_t thread);

/* This library defines these too, and a program binds to whichever comes first. clang's second list of
 * dependences is always empty. */
int32_t __kmpc_omp_task(const struct source_location *location, int32_t thread, struct task *task);
int32_t __kmpc_omp_task_with_deps(const struct source_location *location, int32_t thread, struct task *task,
                                  int32_t count, struct dependence *dependences, int32_t second_count,
                                  struct dependence *second);
void __kmpc_omp_wait_deps(const struct source_location *location, int32_t thread, int32_t count,
                          struct dependence *dependences, int32_t second_count, struct dependence *second);
void __kmpc_omp_taskwait_deps_51(const struct source_location *location, int32_t thread, int32_t count,
                                 struct dependence *dependences, int32_t second_count,
                                 struct dependence *second, int32_t nowait);
int32_t __kmpc_omp_taskwait(const struct source_location *location, int32_t thread);
void __kmpc_taskgroup(const struct source_location *location, int32_t thread);
void __kmpc_end_taskgroup(const struct source_location *location, int32_t thread);

/* libomp's own definition of a symbol. */
void *libomp_symbol(const char *name);

/* The same for a function, which is looked up when this library loads: later that could wait for the dynamic
 * loader's lock. */
#define FROM_LIBOMP(name)                                                    \
    static __typeof__(name) *libomp##name(void)                              \
    {                                                                        \
        static void *_Atomic known;                                          \
        void *function = atomic_load_explicit(&known, memory_order_relaxed); \
        if (!function) {                                                     \
            function = libomp_symbol(#name);                                 \
            atomic_store_explicit(&known, function, memory_order_relaxed);   \
        }                                                                    \
        return (__typeof__(name) *)function;                                 \
    }                                                                        \
    __attribute__((constructor)) static void look_up##name(void)             \
    {                                                                        \
        libomp##name();                                                      \
    }

/* Whether all code in the process binds to this library's definitions. That is not so if it came by dlopen.
 */
bool libomp_is_intercepted(void);

#endif
