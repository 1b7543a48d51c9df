/* A fork-join pool in which the caller takes part.
 *
 * Any number of threads may use one pool at once, from inside its tasks too, and so may the child of a fork.
 */
#ifndef HEDDLE_PARALLEL_POOL_H
#define HEDDLE_PARALLEL_POOL_H

#include "base/error.h"

struct heddle_pool;

typedef void heddle_task(void *argument, int member, int team);

/* `threads` counts the caller; 0 asks for one for each usable CPU. Workers start when they are first needed.
 */
struct heddle_pool *heddle_pool_create(int threads, struct heddle_error *error);
/* No call may be in flight. */
void heddle_pool_destroy(struct heddle_pool *pool);

int heddle_pool_threads(const struct heddle_pool *pool);

/* Calls `task` once for each member of a team of at least 1, and returns when all calls have. The caller runs
 * member 0, and then every member that no worker has begun, so it never waits for a worker to wake. */
void heddle_pool_run(struct heddle_pool *pool, int team, heddle_task *task, void *argument);

#endif
