#include "runtime/ahead.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sysinfo.h>
#include <unistd.h>
#include <utlist.h>

#include "base/forks.h"
#include "base/threads.h"
#include "runtime/compiler.h"

enum { POLL_MICROSECONDS = 4000 };

/* A request with its own copy of all that the module holds, as that may be unloaded meanwhile. */
struct guess {
    struct cache_request request;
    struct bitcode bitcode;
    const char *options[COMPILER_MAX_OPTIONS + 1];
    _Atomic pid_t process_group;
    struct guess *next;
    char storage[];
};

static struct {
    pthread_mutex_t lock;
    struct guess *pending, *started; /* lists */
    unsigned waiters;                /* threads of the program that wait for the compiler */
    unsigned threads;
    bool is_exiting;
} ahead = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void lock(void)
{
    pthread_mutex_lock(&ahead.lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&ahead.lock);
}

static struct guess *copy_request(const struct cache_request *request)
{
    size_t bytes = request->bitcode->bytes;
    for (const char *const *option = request->options; *option; option++)
        bytes += strlen(*option) + 1;
    struct guess *guess = calloc(1, sizeof *guess + bytes);
    if (!guess)
        return NULL;
    guess->request = *request;
    guess->request.bitcode = &guess->bitcode;
    guess->request.options = guess->options;
    guess->request.subject = NULL;
    guess->request.process_group = &guess->process_group;
    guess->bitcode = (struct bitcode){guess->storage, request->bitcode->bytes, request->bitcode->hash};
    char *next = mempcpy(guess->storage, request->bitcode->content, request->bitcode->bytes);
    for (size_t i = 0; request->options[i]; i++) {
        guess->options[i] = next;
        next = stpcpy(next, request->options[i]) + 1;
    }
    return guess;
}

static void drop_pending(void)
{
    for (struct guess *guess; (guess = ahead.pending); free(guess))
        ahead.pending = guess->next;
}

/* The fourth field is "RUNNABLE/ALL", of the whole machine's threads. The caller is one of the runnable. */
static bool has_idle_core(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/loadavg", "re");
    bool is_read = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    char *rest = line;
    const char *runnable = strrchr(strsep(&rest, "/"), ' ');
    return is_read && runnable && strtol(runnable, NULL, 10) <= get_nprocs();
}

static void compile_first(void)
{
    struct guess *guess = ahead.pending;
    ahead.pending = guess->next;
    LL_PREPEND(ahead.started, guess);
    unlock();
    struct cache_entry entry;
    if (!cache_has_seen(guess->request.directory, &guess->bitcode) &&
        cache_fetch(&guess->request, &entry, &(struct heddle_error){0}))
        cache_entry_free(&entry);
    lock();
    LL_DELETE(ahead.started, guess);
    free(guess);
}

/* Its pause lets the compilers that have just been asked for show among the runnable. Each thread has
 * another. */
static void *work(void *number)
{
    lock();
    while (ahead.pending) {
        unlock();
        usleep(POLL_MICROSECONDS * (unsigned)(uintptr_t)number);
        bool may_start = has_idle_core();
        lock();
        if (may_start && ahead.pending)
            compile_first();
    }
    ahead.threads--;
    unlock();
    return NULL;
}

/* A kernel that may never run is not worth waiting for. Each thread removes its unfinished file. */
static void stop_at_exit(void)
{
    lock();
    ahead.is_exiting = true;
    drop_pending();
    while (ahead.started) {
        for (struct guess *guess = ahead.started; guess; guess = guess->next) {
            pid_t group = atomic_load_explicit(&guess->process_group, memory_order_relaxed);
            if (group)
                kill(-group, SIGKILL);
        }
        unlock();
        usleep(POLL_MICROSECONDS / 4);
        lock();
    }
    unlock();
}

static void resume_after_fork(bool is_child)
{
    if (is_child) {
        drop_pending();
        ahead.started = NULL;
        ahead.waiters = ahead.threads = 0;
    }
    unlock();
}

__attribute__((constructor)) static void watch_process(void)
{
    static const struct fork_handler handler = {lock, resume_after_fork};
    forks_watch(FORK_COMPILING_AHEAD, &handler);
    ahead.is_exiting = atexit(stop_at_exit) != 0;
}

void ahead_begin(const struct cache_request *guesses, size_t count, unsigned most_at_once)
{
    lock();
    ahead.waiters++;
    drop_pending();
    for (size_t i = count; i > 0 && !ahead.is_exiting; i--) {
        struct guess *guess = copy_request(&guesses[i - 1]);
        if (guess)
            LL_PREPEND(ahead.pending, guess);
    }
    for (pthread_t thread;
         ahead.pending && ahead.threads < MIN(count, most_at_once) &&
         start_thread(&thread, "heddle-ahead", work, (void *)(uintptr_t)(ahead.threads + 1)) == 0;
         ahead.threads++)
        pthread_detach(thread);
    unlock();
}

/* From here on the program's kernels need the cores. */
void ahead_end(void)
{
    lock();
    if (--ahead.waiters == 0)
        drop_pending();
    unlock();
}
