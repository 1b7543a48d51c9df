/* Device code that comes and goes with dlopen and dlclose, and kernels outside main. */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "expect.h"

static int doubled_on_device(int value)
{
#pragma omp target map(value)
    value *= 2;
    return value;
}

static int before_main;

__attribute__((constructor)) static void launch_before_main(void)
{
    before_main = doubled_on_device(4);
}

static void launch_after_main(void)
{
    if (doubled_on_device(5) != 10)
        _exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    expect_equal(before_main, 8);
    expect_equal(atexit(launch_after_main), 0);
    for (int round = 0; round < 3; round++) {
        void *library = dlopen(argv[argc - 1], RTLD_NOW);
        if (!library) {
            puts(dlerror());
            return EXIT_FAILURE;
        }
        int (*count_call)(void) = (int (*)(void))dlsym(library, "count_call_on_device");
        expect("first call", round, count_call(), 101);
        expect("second call", round, count_call(), 102);
        dlclose(library);
        expect("own kernel", round, doubled_on_device(round), 2 * round);
    }
    return expect_status();
}
