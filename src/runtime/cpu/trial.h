/* A race between versions of one kernel, on the blocks of real launches. One worker runs its chunks with each
 * version in turn. The chunks of a round are neighbours, so they mostly have like work, and the median over
 * the rounds is blind to those that do not, and to interruptions. */
#ifndef HEDDLE_RUNTIME_CPU_TRIAL_H
#define HEDDLE_RUNTIME_CPU_TRIAL_H

#include <stdbool.h>
#include <stdint.h>

#include "abi/kernel.h"

enum { MOST_VERSIONS = 4, MOST_ROUNDS = 127 };

/* All zero at first, but for the versions. The first is the one to beat. */
struct trial {
    const struct heddle_kernel_descriptor *versions[MOST_VERSIONS];
    unsigned count;

    unsigned rounds, turn;
    unsigned running;          /* the version of the current chunk */
    uint64_t blocks;           /* of that chunk; 0 between chunks */
    uint64_t began;            /* in ticks */
    float pace[MOST_VERSIONS]; /* ticks for each block, in this round */
    float ratios[MOST_VERSIONS][MOST_ROUNDS];
};

/* Returns the version that is to run the chunk. `now` is in ticks. */
const struct heddle_kernel_descriptor *trial_begin_chunk(struct trial *trial, uint64_t blocks, uint64_t now);
/* Does nothing between chunks. */
void trial_end_chunk(struct trial *trial, uint64_t now);

/* Whether more rounds would be of no use. `is_overdue` asks for a verdict from few. */
bool trial_is_decided(const struct trial *trial, bool is_overdue);
/* A version's time over the first one's. */
float trial_ratio(const struct trial *trial, unsigned version);
unsigned trial_winner(const struct trial *trial);

#endif
