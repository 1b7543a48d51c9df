/* Launching kernels that are written by hand against abi/kernel.h. */
#ifndef HEDDLE_TESTS_UNIT_GRIDS_H
#define HEDDLE_TESTS_UNIT_GRIDS_H

#include <heddle/parallel.h>
#include <stdatomic.h>

#include "runtime/cpu/launch.h"
#include "support.h"

/* cmocka has a macro of the same name as the service. */
#define CALL(service, ...) (block->services->service)(block, ##__VA_ARGS__)

#define UNUSED __attribute__((unused))
#define KERNEL(name)                                                                                   \
    static void name(UNUSED const struct heddle_block *block, UNUSED char *shared, UNUSED char *frame, \
                     UNUSED uint32_t thread)

/* A kernel's assertion, which fails the launch. */
#define QUOTE(line) #line
#define PLACE(line) __FILE__ ":" QUOTE(line)
#define REQUIRE(condition) ((condition) ? (void)0 : CALL(fail, #condition, PLACE(__LINE__)))

static struct heddle_error error;

static inline bool launch_on(int workers, const struct heddle_kernel_descriptor *kernel,
                             const struct heddle_block *model)
{
    heddle_set_max_threads(workers);
    struct heddle_kernel_descriptor whole = *kernel;
    whole.warp_size = HEDDLE_WARP_SIZE;
    return cpu_launch(&whole, NULL, model, NULL, &error);
}

static inline void assert_launched(bool launched)
{
    if (!launched)
        fail_msg("the kernel %s", error.message);
}

#endif
