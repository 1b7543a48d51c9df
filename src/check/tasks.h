/* The explicit tasks of one thread. Each runs at once and to its end, so it is a stretch of that thread's
 * time. */
#ifndef HEDDLE_CHECK_TASKS_H
#define HEDDLE_CHECK_TASKS_H

#include "check/state.h"

struct tasks;

/* It takes one of the events about tasks. The record is null at first. */
void follow_tasks(struct tasks **record, enum heddle_strand_event event, uint64_t number,
                  const void *address);
/* Whether the time lies in a task that need not have ended by now. */
bool is_of_other_task(struct tasks *tasks, uint32_t time);
void free_tasks(struct tasks *tasks);

#endif
