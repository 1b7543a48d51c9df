/* Each process maps stretches of the file of events and copies its own there, so none is lost however the
 * process ends. What it leaves of a stretch is zeros, which read as empty events. */
#include "runtime/profile.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "abi/counts.h"
#include "base/bounds.h"
#include "base/caller.h"
#include "base/clock.h"
#include "base/events.h"
#include "base/forks.h"
#include "base/system_calls.h"

enum { STRETCH_BYTES = 64 << 10 };

bool is_profiling;

static struct {
    pthread_mutex_t lock;
    const char *path;
    FILE *draft; /* of the event that is being written, to the next two */
    char *text;
    size_t bytes;
    char *stretch; /* null until the first event */
    size_t stretch_bytes, used_bytes;
} profile = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local struct {
    char place[256], name[128];
} purpose;

static void drop_stretch(void)
{
    if (profile.stretch)
        munmap(profile.stretch, profile.stretch_bytes);
    profile.stretch = NULL;
    profile.stretch_bytes = profile.used_bytes = 0;
}

static void take_stretch(size_t least_bytes)
{
    drop_stretch();
    size_t bytes = roundup(least_bytes, STRETCH_BYTES);
    profile.stretch = events_reserve(profile.path, bytes);
    profile.stretch_bytes = profile.stretch ? bytes : 0;
}

static void lock(void)
{
    pthread_mutex_lock(&profile.lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&profile.lock);
}

static void resume_after_fork(bool is_child)
{
    if (is_child)
        drop_stretch();
    unlock();
}

bool heddle_is_profiling(void)
{
    return is_profiling;
}

void profile_start(const char *events_path)
{
    profile.path = events_path;
    is_profiling = true;
    static const struct fork_handler handler = {lock, resume_after_fork};
    forks_watch(FORK_PROFILE, &handler);
}

/* Takes the lock unless it returns null. */
static FILE *begin_event(const char *what, const char *place, uint64_t began, uint64_t ended)
{
    lock();
    if (!profile.draft)
        profile.draft = open_memstream(&profile.text, &profile.bytes);
    FILE *event = profile.draft;
    if (!event) {
        unlock();
        return NULL;
    }
    event_add(event, "what", "%s", what);
    event_add(event, "place", "%s", place);
    event_add(event, "began", "%" PRIu64, began);
    event_add(event, "took", "%" PRIu64, ended - began);
    event_add(event, "process", "%d", getpid());
    event_add(event, "thread", "%d", system_thread_id());
    return event;
}

static void end_event(FILE *event)
{
    event_add(event, "whole", "%s", ""); /* the process may be killed in the middle of the copy */
    event_end(event);
    if (fflush(event) == 0 && !fits_within(profile.used_bytes, profile.bytes, profile.stretch_bytes))
        take_stretch(profile.bytes);
    if (profile.stretch && !ferror(event)) {
        memcpy(profile.stretch + profile.used_bytes, profile.text, profile.bytes);
        profile.used_bytes += profile.bytes;
    }
    clearerr(event);
    (void)fseek(event, 0, SEEK_SET);
    unlock();
}

/* Several kernels may have one place, as the instances of a template do. */
static FILE *begin_kernel_event(const char *what, const struct heddle_kernel *kernel, uint64_t began)
{
    FILE *event = begin_event(what, kernel->info.location, began, nanoseconds_now());
    if (event)
        event_add(event, "kernel", "%" PRIx64 " %s", kernel->home->code.bitcode.hash.low64,
                  kernel->info.name);
    return event;
}

void profile_compilation(const struct heddle_kernel *kernel, uint64_t began)
{
    FILE *event = begin_kernel_event("compile", kernel, began);
    if (event)
        end_event(event);
}

void profile_launch(const struct heddle_kernel *kernel, const char *engine,
                    const struct heddle_launch *launch, uint64_t began)
{
    FILE *event = begin_kernel_event("launch", kernel, began);
    if (!event)
        return;
    event_add(event, "device", "%d", kernel->home->device->number);
    event_add(event, "engine", "%s", engine);
    event_add(event, "shape", "%u x %u x %u blocks of %u x %u x %u", launch->grid[0], launch->grid[1],
              launch->grid[2], launch->block[0], launch->block[1], launch->block[2]);
    end_event(event);
}

void profile_line(const char *line, const uint64_t *counts, uint64_t stride)
{
    FILE *event = is_profiling ? begin_event("line", line, 0, 0) : NULL;
    if (!event)
        return;
    event_add(event, "stride", "%" PRIu64, stride);
    for (int i = 0; i < HEDDLE_LINE_COUNTS; i++)
        event_add(event, "n", "%" PRIu64, counts[i]);
    end_event(event);
}

void heddle_profile_mark(char phase, const char *name, uint64_t id)
{
    uint64_t now = nanoseconds_now();
    FILE *event = begin_event("mark", name, now, now);
    if (!event)
        return;
    event_add(event, "phase", "%c", phase);
    event_add(event, "id", "%" PRIu64, id);
    end_event(event);
}

void heddle_profile_purpose(const char *place, const char *name)
{
    if (place)
        snprintf(purpose.place, sizeof purpose.place, "%s", place);
    snprintf(purpose.name, sizeof purpose.name, "%s", name);
}

void profile_transfer(const struct heddle_device *device, const char *direction, const void *host,
                      size_t bytes, uint64_t began)
{
    uint64_t ended = nanoseconds_now(), hash = host ? XXH3_64bits(host, bytes) : 0;
    struct caller caller = {0};
    if (!*purpose.place)
        caller_note(&caller);
    FILE *event =
        begin_event(direction, *purpose.place ? purpose.place : caller_describe(&caller).text, began, ended);
    if (!event)
        return;
    event_add(event, "device", "%d", device->number);
    event_add(event, "name", "%s", purpose.name);
    event_add(event, "bytes", "%zu", bytes);
    if (host) {
        event_add(event, "data", "%d %d %p %zu", getpid(), device->number, host, bytes);
        event_add(event, "hash", "%" PRIx64, hash);
    }
    end_event(event);
}
