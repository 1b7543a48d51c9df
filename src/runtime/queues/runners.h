/* Running commands, on the calling thread or on the runtime's own. All functions here are called with
 * `graph.lock`, and may let go of it for a while. */
#ifndef HEDDLE_RUNTIME_QUEUES_RUNNERS_H
#define HEDDLE_RUNTIME_QUEUES_RUNNERS_H

#include "runtime/queues/graph.h"

/* Only this one is called without the lock, before any command is submitted. It is that late so that commands
 * are drained before the exit handlers and fork handlers of what they use. */
void runners_prepare(void);

/* The event is ready. It may be gone afterwards. */
void run_here(struct heddle_event *event);

void do_chores(chore_list chores);

/* Sees to it that every ready command will run. Each caller does this before it returns to the program. */
void hand_over_ready(void);

/* Whether the calling thread is inside a command or a front end's callback. */
bool is_inside_command(void);

#endif
