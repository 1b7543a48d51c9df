/* Target tasks with `nowait`, as commands of the runtime's queues. libomp would give them to helper threads
 * of its own, which spin, are lost in a fork, and keep a process from ending. */
#ifndef HEDDLE_OPENMP_DEFERRED_H
#define HEDDLE_OPENMP_DEFERRED_H

#include "openmp/libomp.h"

/* Whether the task is the thread's latest from __kmpc_omp_target_task_alloc, and so not libomp's. */
bool deferred_owns(const struct task *task);

void deferred_submit(struct task *task, struct dependence_list dependences);

/* For a task that may be libomp's. */
int32_t deferred_submit_any(const struct source_location *location, int32_t thread, struct task *task,
                            struct dependence_list dependences);

/* A deferred task that calls the function with a copy of the data. Each object stands for its dependences. */
void deferred_call(void (*function)(const void *data), const void *data, size_t bytes, int object_count,
                   omp_depend_t *objects);

int32_t deferred_taskwait(const struct source_location *location, int32_t thread);

/* Whether the calling thread runs a task whose parent has gone on since it generated that. */
bool deferred_overlaps_host(void);

#endif
