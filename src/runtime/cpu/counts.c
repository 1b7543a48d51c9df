#include "runtime/cpu/counts.h"

#include <stdlib.h>

#include "abi/counts.h"
#include "runtime/cpu/services.h"
#include "runtime/profile.h"

/* The list only grows, so it needs no lock. */
static struct unit {
    const struct heddle_counters *_Atomic counters; /* null once its library is gone */
    struct unit *older;
} *_Atomic units;

void heddle_counters_add(const struct heddle_counters *counters)
{
    struct unit *unit = malloc(sizeof *unit);
    if (!unit)
        heddle_die("there is no memory left.");
    *unit = (struct unit){counters, NULL};
    while (!atomic_compare_exchange_weak(&units, &unit->older, unit))
        ;
}

void heddle_counters_remove(const struct heddle_counters *counters)
{
    for (struct unit *unit = units; unit; unit = unit->older)
        if (unit->counters == counters)
            unit->counters = NULL;
}

static const struct heddle_counters *find_unit(uint64_t id)
{
    for (struct unit *unit = units; unit; unit = unit->older) {
        const struct heddle_counters *counters = unit->counters;
        if (counters && id - counters->unit < counters->count)
            return counters;
    }
    return NULL;
}

bool counts_open(struct share *share)
{
    const struct heddle_kernel_descriptor *kernel = share->grid->kernel;
    /* The margins keep the workers off each other's cache lines. */
    share->counters =
        calloc(kernel->counter_count + kernel->counted_line_count * HEDDLE_LINE_COUNTS + CACHE_LINE,
               sizeof *share->counters);
    if (!share->counters) {
        fail_for_block_memory(share->grid);
        return false;
    }
    share->line_counts = share->counters + kernel->counter_count;
    return true;
}

void counts_close(struct share *share)
{
    const struct heddle_kernel_descriptor *kernel = share->grid->kernel;
    const struct heddle_counters *unit = NULL;
    for (uint64_t i = 0; i < kernel->counter_count; i++) {
        uint64_t id = kernel->counter_ids[i];
        if (!unit || id - unit->unit >= unit->count)
            unit = find_unit(id);
        if (unit && share->counters[i])
            __atomic_fetch_add(unit->places[id - unit->unit], share->counters[i], __ATOMIC_RELAXED);
    }
    for (uint64_t i = 0; i < kernel->counted_line_count; i++)
        if (share->line_counts[i * HEDDLE_LINE_COUNTS + HEDDLE_ALL_LANES])
            profile_line(kernel->counted_lines[i], &share->line_counts[i * HEDDLE_LINE_COUNTS],
                         sampling_stride(&share->grid->model));
    free(share->counters);
}
