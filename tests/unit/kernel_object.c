/* What the stand-in compiler gives for every kernel of the sample module. */
#include "abi/kernel.h"
#include "base/error.h"
#include "sample_module.h"

static void count_block(const struct heddle_block *block, char *shared, char *frame, uint32_t thread)
{
    (void)shared, (void)frame, (void)thread;
    struct sample_globals *globals = (struct sample_globals *)block->globals;
    if (block->arguments[0])
        block->services->fail(block, (const char *)block->arguments[0], "jacobi.c:44");
    globals->blocks_run++;
    if (globals->tally)
        ++*globals->tally;
}

HEDDLE_EXPORT const struct heddle_kernel_descriptor heddle_kernel = {
    .run = count_block,
    .shared_bytes = 2 * SAMPLE_SHARED_BYTES,
    .user_shared_bytes = SAMPLE_SHARED_BYTES,
    .engine = HEDDLE_ENGINE_SIMD,
};
