/* What the engine says of a worker that screens. */
#ifndef HEDDLE_CHECK_SCREEN_WORKER_H
#define HEDDLE_CHECK_SCREEN_WORKER_H

#include "abi/kernel.h"

enum { MOST_SCREENING_WORKERS = 255 };

struct screen_worker {
    unsigned number;
    const struct heddle_block *block; /* whose `fail` ends the attempt */
    const char *frame;
    size_t frame_bytes;
};

#endif
