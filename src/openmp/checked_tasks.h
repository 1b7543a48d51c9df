/* The order of deferred target tasks, for the checker. siblings.c forgets a task when it has ended, but a
 * race does not depend on that. Without the checker, none of these is called. */
#ifndef HEDDLE_OPENMP_CHECKED_TASKS_H
#define HEDDLE_OPENMP_CHECKED_TASKS_H

#include "openmp/libomp.h"

/* Before a task is submitted, and after it with the number of its event. */
void checked_tasks_follow(int32_t thread, struct dependence_list dependences);
void checked_tasks_add(int32_t thread, struct dependence_list dependences, uint64_t number);

/* The current task has waited for its children, or for those that these dependences name. */
void checked_tasks_join_children(int32_t thread);
void checked_tasks_join_named(int32_t thread, struct dependence_list dependences);

#endif
