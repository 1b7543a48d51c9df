/* Heddle's own pool as a back end. */
#include "parallel/pool.h"

#include <stddef.h>

#include "parallel/backend.h"
#include "parallel/cpus.h"

static struct heddle_pool *pool;

static int max_threads(const struct backend *backend, int asked)
{
    (void)backend;
    return asked ? asked : heddle_usable_cpus();
}

static void run(const struct backend *backend, int team, heddle_region_body *body, void *argument)
{
    (void)backend;
    heddle_pool_run(pool, team, body, argument);
}

static void relieve(void)
{
    heddle_pool_relieve(pool);
}

const struct backend *pool_backend_open(struct heddle_error *error)
{
    static const struct backend backend = {
        .name = "pool", .is_syncable = true, .max_threads = max_threads, .run = run, .relieve = relieve};
    pool = heddle_pool_create(error);
    return pool ? &backend : NULL;
}
