/* One thread loads the program's device code while another, in a library's constructor and so under the
 * dynamic loader's lock, needs that code too. */
#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

#include "expect.h"

#pragma omp begin declare target
int on_device;

/* Its kernel is loaded with the module. */
__attribute__((constructor)) void set_at_load(void)
{
    on_device = 7;
}
#pragma omp end declare target

static atomic_bool has_begun;

void constructor_has_begun(void)
{
    has_begun = true;
    usleep(100000); /* for main to get as far as it can */
}

static void *load_library(void *path)
{
    return dlopen(path, RTLD_NOW);
}

int main(int argc, char **argv)
{
    /* The host's OpenMP library needs the loader when it starts. */
    expect_true(omp_get_default_device() < omp_get_num_devices());
    pthread_t thread;
    expect_equal(pthread_create(&thread, NULL, load_library, argv[argc - 1]), 0);
    while (!has_begun)
        usleep(1000);
    int value = 0;
#pragma omp target map(from : value)
    value = on_device;
    expect_equal(value, 7);
    void *library = NULL;
    pthread_join(thread, &library);
    expect_true(library && *(int *)dlsym(library, "computed_at_load") == 21);
    return expect_status();
}
