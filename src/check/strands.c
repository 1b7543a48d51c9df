/* Each new strand makes the time go on, so an access's time tells which it was made in. */
#include "check/strands.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "check/order.h"
#include "check/tasks.h"

enum { DEEPEST_LOOP = 4, LONGEST_SAFE_LENGTH = 64, SIMD_SITES = 64 };

struct loop {
    uint32_t began, iteration_began;
    bool is_simd;
};

/* OpenMP keeps a dependence that runs forwards in the text of a `simd` loop. */
struct simd_order {
    uint32_t sites[SIMD_SITES], site_count;
    uint64_t before[SIMD_SITES]; /* the sites that some iteration has passed before each */
    uint64_t passed;             /* by this iteration */
    uint32_t safe_length, iterations;
    uint32_t starts[LONGEST_SAFE_LENGTH]; /* of the latest iterations */
};

struct strands {
    struct loop loops[DEEPEST_LOOP];
    unsigned depth;         /* which may be more than are kept */
    struct simd_order simd; /* of the innermost such loop */
    /* Any thread could have had the chunks of a dynamic loop. The second is 0 until the loop has ended. */
    uint32_t chunks_began, chunks_ended, chunk_began;
    struct tasks *tasks;
};

void free_strands(struct checked_thread *thread)
{
    if (thread->strands)
        free_tasks(thread->strands->tasks);
    free(thread->strands);
    thread->strands = NULL;
}

static struct loop *innermost(struct strands *strands)
{
    return strands->depth - 1 < DEEPEST_LOOP ? &strands->loops[strands->depth - 1] : NULL;
}

static void begin_loop(struct strands *strands, bool is_simd, uint64_t safe_length)
{
    strands->depth++;
    if (innermost(strands))
        *innermost(strands) = (struct loop){order_tick(), checker.now, is_simd};
    if (!is_simd)
        return;
    strands->simd.site_count = strands->simd.iterations = 0;
    strands->simd.passed = 0;
    strands->simd.safe_length = MIN(safe_length, LONGEST_SAFE_LENGTH);
    strands->simd.starts[0] = checker.now;
}

static void next_iteration(struct strands *strands, bool is_simd)
{
    struct loop *loop = innermost(strands);
    /* `for simd` is one loop of each kind. */
    if (loop && loop->is_simd != is_simd)
        loop = loop > strands->loops && loop[-1].is_simd == is_simd ? loop - 1 : NULL;
    if (!loop)
        return;
    loop->iteration_began = order_tick();
    struct simd_order *simd = &strands->simd;
    if (!loop->is_simd)
        return;
    simd->passed = 0;
    simd->starts[++simd->iterations % LONGEST_SAFE_LENGTH] = loop->iteration_began;
    if (simd->safe_length && simd->iterations >= simd->safe_length)
        loop->began = simd->starts[(simd->iterations + 1 - simd->safe_length) % LONGEST_SAFE_LENGTH];
}

static void take_chunk(struct strands *strands, bool has_one)
{
    strands->chunk_began = order_tick();
    if (strands->chunks_ended || !strands->chunks_began)
        strands->chunks_began = strands->chunk_began;
    strands->chunks_ended = has_one ? 0 : strands->chunk_began;
}

void hook_strand(uint64_t event, uint64_t number, const void *address, const struct heddle_site *site)
{
    (void)site;
    struct checked_thread *thread = checker.thread;
    struct checked_block *block = thread->block;
    if (event == HEDDLE_NO_STRAND)
        return;
    struct strands *strands =
        thread->strands ? thread->strands : (thread->strands = zeroed(1, sizeof *strands));
    switch (event) {
    case HEDDLE_BEGIN_LOOP:
    case HEDDLE_BEGIN_SIMD:
        begin_loop(strands, event == HEDDLE_BEGIN_SIMD, number);
        break;
    case HEDDLE_NEXT_ITERATION:
    case HEDDLE_NEXT_LANE:
        next_iteration(strands, event == HEDDLE_NEXT_LANE);
        break;
    case HEDDLE_END_LOOP:
    case HEDDLE_END_SIMD:
        strands->depth -= strands->depth > 0;
        break;
    case HEDDLE_TAKE_CHUNK:
        take_chunk(strands, number);
        break;
    case HEDDLE_BEGIN_DISTRIBUTE:
        block->distribute_began = block->iteration_began = order_tick();
        break;
    case HEDDLE_NEXT_DISTRIBUTED:
        block->iteration_began = order_tick();
        break;
    case HEDDLE_END_DISTRIBUTE:
        block->distribute_began = block->iteration_began = 0;
        break;
    default:
        follow_tasks(&strands->tasks, event, number, address);
    }
}

/* SIMD_SITES if there is no room for it. */
static unsigned index_of(struct simd_order *simd, struct record access)
{
    uint32_t key = access.site * 2 + access.is_write, index = 0;
    while (index < simd->site_count && simd->sites[index] != key)
        index++;
    if (index == simd->site_count && index < SIMD_SITES) {
        simd->sites[simd->site_count++] = key;
        simd->before[index] = 0;
    }
    return index;
}

void strands_note(struct record access)
{
    struct strands *strands = checker.thread->strands;
    if (!innermost(strands) || !innermost(strands)->is_simd)
        return;
    struct simd_order *simd = &strands->simd;
    unsigned index = index_of(simd, access);
    if (index < SIMD_SITES && !(simd->passed >> index & 1)) {
        simd->before[index] |= simd->passed;
        simd->passed |= UINT64_C(1) << index;
    }
}

static bool runs_backwards(struct simd_order *simd, struct record earlier, struct record now)
{
    unsigned from = index_of(simd, earlier), to = index_of(simd, now);
    return from < SIMD_SITES && to < SIMD_SITES && (simd->before[from] >> to & 1);
}

static bool is_between(uint32_t time, uint32_t first, uint32_t end)
{
    return time >= first && time < end;
}

static const char *part_by_loops(struct strands *strands, struct record earlier, struct record now)
{
    for (struct loop *loop = strands->loops; loop < strands->loops + MIN(strands->depth, DEEPEST_LOOP);
         loop++) {
        if (!is_between(earlier.time, loop->began, loop->iteration_began))
            continue;
        if (!loop->is_simd)
            return "iterations";
        if (loop == innermost(strands) && runs_backwards(&strands->simd, earlier, now))
            return "simd";
    }
    if (!is_between(earlier.time, strands->chunks_ended ? strands->chunks_began : 0, strands->chunk_began))
        return NULL;
    return !strands->chunks_ended && earlier.time >= strands->chunks_began ? "iterations" : "nowait";
}

const char *strands_part(const struct object *object, struct record earlier, struct record now)
{
    const struct checked_thread *self = checker.thread;
    const struct checked_block *block = self->block;
    /* A lock or a flag may have ordered them. */
    if (is_between(earlier.time, block->distribute_began, block->iteration_began) &&
        earlier.time >= block->released_at && object->kind == OBJECT_GLOBAL && !object->is_from_device_heap &&
        block_at_time(earlier.time) == block->number)
        return "iterations";
    if (!self->strands || earlier.time < self->released_at ||
        distance_of(earlier.time, earlier.thread) != SAME_THREAD)
        return NULL;
    if (self->strands->tasks && !object->is_task_record &&
        is_of_other_task(self->strands->tasks, earlier.time))
        return "tasks";
    return object->owner == self ? NULL : part_by_loops(self->strands, earlier, now);
}
