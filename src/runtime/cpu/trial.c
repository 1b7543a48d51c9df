#include "runtime/cpu/trial.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_ROUNDS = 9 };

/* A smaller gain may be noise. */
static const float winning_ratio = 0.95F;

const struct heddle_kernel_descriptor *trial_begin_chunk(struct trial *trial, uint64_t blocks, uint64_t now)
{
    if (trial->rounds == MOST_ROUNDS)
        return trial->versions[0];
    /* The order changes in no short cycle, lest one version always get a launch's first chunk. */
    unsigned first = (unsigned)(trial->rounds * UINT64_C(0x9e3779b97f4a7c15) >> 40);
    trial->running = (first + trial->turn) % trial->count;
    trial->blocks = blocks;
    trial->began = now;
    return trial->versions[trial->running];
}

void trial_end_chunk(struct trial *trial, uint64_t now)
{
    if (trial->blocks == 0)
        return;
    trial->pace[trial->running] = (float)(now - trial->began + 1) / (float)trial->blocks;
    trial->blocks = 0;
    if (++trial->turn < trial->count)
        return;
    for (unsigned version = 0; version < trial->count; version++)
        trial->ratios[version][trial->rounds] = trial->pace[version] / trial->pace[0];
    trial->turn = 0;
    trial->rounds++;
}

bool trial_is_decided(const struct trial *trial, bool is_overdue)
{
    return trial->rounds >= (is_overdue ? FEWEST_ROUNDS : MOST_ROUNDS);
}

static int compare_ratios(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

float trial_ratio(const struct trial *trial, unsigned version)
{
    float sorted[MOST_ROUNDS];
    memcpy(sorted, trial->ratios[version], sizeof sorted);
    qsort(sorted, trial->rounds, sizeof *sorted, compare_ratios);
    return sorted[trial->rounds / 2];
}

unsigned trial_winner(const struct trial *trial)
{
    unsigned winner = 0;
    for (unsigned version = 1; version < trial->count; version++)
        if (trial_ratio(trial, version) < (winner ? trial_ratio(trial, winner) : winning_ratio))
            winner = version;
    return winner;
}
