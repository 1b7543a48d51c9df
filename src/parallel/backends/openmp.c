/* OpenMP's threads as a back end. LLVM's, Intel's and GCC's libraries all have GCC's entry points, so this
 * takes whichever the program has loaded, and links against none. */
#include <dlfcn.h>
#include <stddef.h>

#include "base/bounds.h"
#include "parallel/backend.h"

static struct {
    void (*parallel)(void (*body)(void *), void *argument, unsigned threads, unsigned flags);
    void (*barrier)(void);
    int (*max_threads)(void);
    int (*num_threads)(void);
    int (*thread_num)(void);
    int (*in_parallel)(void);
    int (*level)(void);
} openmp;

struct call {
    heddle_region_body *body;
    void *argument;
};

static int max_threads(const struct backend *backend, int asked)
{
    (void)backend;
    return asked ? asked : openmp.max_threads();
}

static void run_member(void *argument)
{
    const struct call *call = argument;
    call->body(call->argument, openmp.thread_num(), openmp.num_threads());
}

static void run(const struct backend *backend, int team, heddle_region_body *body, void *argument)
{
    (void)backend;
    openmp.parallel(run_member, &(struct call){body, argument}, (unsigned)team, 0);
}

static bool in_foreign_region(const struct backend *backend, int *thread, int *threads)
{
    (void)backend;
    if (!openmp.in_parallel())
        return false;
    *thread = openmp.thread_num();
    *threads = openmp.num_threads();
    return true;
}

static int depth(void)
{
    return openmp.level();
}

static void barrier(void)
{
    openmp.barrier();
}

static void *open_library(void)
{
    static const char *const names[] = {"libomp.so.5", "libomp.so", "libiomp5.so", "libgomp.so.1"};
    Dl_info in_use;
    void *entry = dlsym(RTLD_DEFAULT, "GOMP_parallel");
    void *library = entry && dladdr(entry, &in_use) ? dlopen(in_use.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
    /* One that a plug-in has loaded is not among the global symbols. */
    for (int loaded_only = 1; loaded_only >= 0; loaded_only--)
        for (size_t i = 0; !library && i < COUNT_OF(names); i++)
            library = dlopen(names[i], RTLD_NOW | (loaded_only ? RTLD_NOLOAD : 0));
    return library;
}

static bool find(void *library, const char *name, void **function)
{
    *function = dlsym(library, name);
    return *function;
}

#define FIND(field, name) find(library, name, (void **)&openmp.field)

const struct backend *openmp_backend_open(struct heddle_error *error)
{
    static const struct backend backend = {.name = "omp",
                                           .is_syncable = true,
                                           .max_threads = max_threads,
                                           .run = run,
                                           .in_foreign_region = in_foreign_region,
                                           .depth = depth,
                                           .barrier = barrier};
    void *library = open_library();
    if (library && FIND(parallel, "GOMP_parallel") && FIND(barrier, "GOMP_barrier") &&
        FIND(max_threads, "omp_get_max_threads") && FIND(num_threads, "omp_get_num_threads") &&
        FIND(thread_num, "omp_get_thread_num") && FIND(in_parallel, "omp_in_parallel") &&
        FIND(level, "omp_get_level"))
        return &backend;
    heddle_fail(error, "neither libomp nor libgomp is installed");
    return NULL;
}
