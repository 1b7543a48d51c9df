/* A fork-join pool in which the caller takes part.
 *
 * Any number of threads may use one pool at once, from inside its tasks too, and so may the child of a fork.
 */
#ifndef HEDDLE_PARALLEL_POOL_H
#define HEDDLE_PARALLEL_POOL_H

#include <heddle/parallel.h>

#include "base/error.h"

struct heddle_pool;

/* Workers start when they are first needed: one fewer than the largest team has members. */
struct heddle_pool *heddle_pool_create(struct heddle_error *error);
/* No call may be in flight. */
void heddle_pool_destroy(struct heddle_pool *pool);

/* Calls `task` once for each member of a team, and returns when all calls have. The caller runs member 0, and
 * then every member that no worker has begun, so it never waits for a worker to wake. If the pool has too
 * many jobs at once, the team is the caller alone, and it is also smaller if the system refuses workers. */
void heddle_pool_run(struct heddle_pool *pool, int team, heddle_region_body *task, void *argument);

/* Sees to it that every member which nobody has begun gets a thread, however busy the workers are. */
void heddle_pool_relieve(struct heddle_pool *pool);

#endif
