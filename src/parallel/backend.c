/* The choice of a back end. */
#include "parallel/backend.h"

#include <pthread.h>
#include <stdatomic.h>
#include <strings.h>
#include <sys/param.h>

#include "base/bounds.h"
#include "base/forks.h"
#include "base/names.h"
#include "base/settings.h"
#include "base/status.h"

enum { FROM_SETTINGS = -1 };

static int one_thread(const struct backend *backend, int asked)
{
    (void)backend, (void)asked;
    return 1;
}

static const struct backend *sequential_backend_open(struct heddle_error *error)
{
    (void)error;
    static const struct backend backend = {.name = "seq", .is_syncable = true, .max_threads = one_thread};
    return &backend;
}

static const struct {
    const char *name;
    const struct backend *(*open)(struct heddle_error *error);
} kinds[] = {
    {"pool", pool_backend_open},
    {"omp", openmp_backend_open},
    {"tbb", tbb_backend_open},
    {"seq", sequential_backend_open},
};

enum { KIND_COUNT = COUNT_OF(kinds) };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const struct backend *opened[KIND_COUNT]; /* under the lock */
static const struct backend *_Atomic current;
static atomic_int asked_threads = FROM_SETTINGS;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void resume_after_fork(bool is_child)
{
    (void)is_child;
    release_lock();
}

__attribute__((constructor)) static void watch_forks(void)
{
    static const struct fork_handler handler = {take_lock, resume_after_fork};
    forks_watch(FORK_BACKENDS, &handler);
}

static const struct backend *open_kind(size_t kind, struct heddle_error *error)
{
    take_lock();
    if (!opened[kind])
        opened[kind] = kinds[kind].open(error);
    const struct backend *backend = opened[kind];
    release_lock();
    return backend;
}

static const struct backend *open_named(const char *name, const char *source)
{
    struct heddle_error cause = {.message = "there is no such back end"};
    enum heddle_status status = HEDDLE_BAD_ARGUMENT;
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        if (strcasecmp(name, kinds[kind].name) != 0)
            continue;
        const struct backend *backend = open_kind(kind, &cause);
        if (backend)
            return backend;
        status = HEDDLE_UNAVAILABLE;
    }
    const char *available[KIND_COUNT + 1] = {0}, **next = available;
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (open_kind(kind, &(struct heddle_error){0}))
            *next++ = kinds[kind].name;
    heddle_refuse(status, "%s is \"%.200s\", but %s; the available back ends are %s.", source, name,
                  cause.message, list_names(available).text);
    return NULL;
}

const struct backend *backend_current(void)
{
    const struct backend *backend = atomic_load_explicit(&current, memory_order_acquire);
    if (backend)
        return backend;
    struct heddle_error error;
    const struct heddle_settings *settings = heddle_settings_get(&error);
    if (!settings) {
        heddle_refuse(HEDDLE_UNAVAILABLE, "%s", error.message);
        return NULL;
    }
    const struct backend *named = open_named(settings->backend, "HEDDLE_BACKEND");
    if (named && !atomic_compare_exchange_strong_explicit(&current, &backend, named, memory_order_acq_rel,
                                                          memory_order_acquire))
        return backend;
    return named;
}

int backend_max_threads(const struct backend *backend)
{
    int asked = atomic_load_explicit(&asked_threads, memory_order_relaxed);
    if (asked == FROM_SETTINGS) {
        struct heddle_error error;
        const struct heddle_settings *settings = heddle_settings_get(&error);
        int given = settings ? settings->threads : 0;
        if (atomic_compare_exchange_strong_explicit(&asked_threads, &asked, given, memory_order_relaxed,
                                                    memory_order_relaxed))
            asked = given;
    }
    int threads = backend->max_threads(backend, asked);
    return MIN(MAX(threads, 1), HEDDLE_MAX_THREADS);
}

static enum heddle_status choose(const struct backend *backend)
{
    if (!backend)
        return heddle_last_status();
    atomic_store_explicit(&current, backend, memory_order_release);
    return HEDDLE_OK;
}

enum heddle_status heddle_set_backend(const char *name)
{
    return choose(open_named(name ? name : "", "the back end's name"));
}

enum heddle_status heddle_set_executor(const struct heddle_executor *executor)
{
    if (!executor || !executor->threads || !executor->run)
        return heddle_refuse(HEDDLE_BAD_ARGUMENT, "an executor needs the functions `threads` and `run`.");
    struct heddle_error error;
    take_lock();
    const struct backend *backend = executor_backend_open(executor, &error);
    release_lock();
    return backend ? choose(backend) : heddle_refuse(HEDDLE_NO_MEMORY, "%s", error.message);
}

const char *heddle_backend_name(void)
{
    const struct backend *backend = backend_current();
    return backend ? backend->name : NULL;
}

enum heddle_status heddle_set_max_threads(int threads)
{
    if (threads < 0 || threads > HEDDLE_MAX_THREADS)
        return heddle_refuse(threads < 0 ? HEDDLE_BAD_ARGUMENT : HEDDLE_TOO_LARGE,
                             "%d threads are asked for; the valid numbers are 0 to %d.", threads,
                             HEDDLE_MAX_THREADS);
    atomic_store_explicit(&asked_threads, threads, memory_order_relaxed);
    return HEDDLE_OK;
}

int heddle_max_threads(void)
{
    const struct backend *backend = backend_current();
    return backend ? backend_max_threads(backend) : 1;
}
