/* Where parked lanes wait for each other: warp operations, barriers with a count, and convergence. A lane
 * that is not parked has exited or waits for the whole block, and holds up none of these. */

#include <stdlib.h>

#include "base/clock.h"
#include "runtime/cpu/services.h"
#include "runtime/cpu/simd/state.h"

/* In nanoseconds: how long lanes wait to converge with others that spin, and with others that seem to work.
 */
enum { PATIENCE_WITH_SPINNING = 1000000, PATIENCE_WITH_WORKING = 250000000 };
/* The turns that those get before the clock starts, and all that they get where only speed is at stake. */
enum { CONVERGING_TURNS = 64, REGROUPING_TURNS = 2 };

static void make_ready(struct parked_vector *vector, uint64_t lanes)
{
    for (int reason = 0; reason < HEDDLE_PARKING_REASON_COUNT; reason++)
        vector->at[reason] &= ~lanes;
    vector->ready |= lanes;
}

static void exchange(struct parked_lane *lanes, uint64_t group, enum heddle_parking_reason reason)
{
    uint64_t votes = 0;
    for_each_lane (lane, group)
        votes |= lanes[lane].value ? lane_bit(lane) : 0;
    for_each_lane (lane, group) {
        uint32_t source = lanes[lane].operand;
        bool takes_part = source < HEDDLE_MAX_LANES && (group & lane_bit(source));
        lanes[lane].mask =
            reason == HEDDLE_PARKED_AT_BALLOT ? votes : lanes[takes_part ? source : lane].value;
    }
}

/* As in PTX, lanes meet if they ask for the same operation with the same mask, at whichever call. */
static void complete(struct parked_vector *vector, struct parked_lane *lanes,
                     enum heddle_parking_reason reason)
{
    uint64_t live = all_parked_lanes(vector);
    for (uint64_t rest = vector->at[reason]; rest;) {
        uint64_t first = lowest_lane(rest), named = lanes[first].mask & live, alike = 0;
        /* Nobody waits for a lane that is not in its own mask. */
        if (!(named & lane_bit(first))) {
            lanes[first].value = reason == HEDDLE_PARKED_AT_BALLOT ? 0 : lanes[first].value;
            named = alike = lane_bit(first);
        }
        for_each_lane (lane, named & rest)
            alike |= (lanes[lane].mask & live) == named ? lane_bit(lane) : 0;
        if (alike == named) {
            exchange(lanes, named, reason);
            make_ready(vector, named);
        }
        rest &= ~alike;
    }
}

void complete_warp_operations(struct parked_lanes *parked, uint32_t number)
{
    complete(&parked->vectors[number], lanes_of_vector(parked, number), HEDDLE_PARKED_AT_SHUFFLE);
    complete(&parked->vectors[number], lanes_of_vector(parked, number), HEDDLE_PARKED_AT_BALLOT);
}

/* Those of the set that are at one of these sites. */
static uint64_t lanes_at_sites(const struct parked_lane *lanes, uint64_t set, uint32_t phase, uint64_t sites)
{
    uint64_t found = 0;
    for_each_lane (lane, set)
        if (lanes[lane].phase == phase && (heddle_site_bit(lanes[lane].site) & sites))
            found |= lane_bit(lane);
    return found;
}

static bool *is_abandoned(struct resident *resident, uint32_t site_id)
{
    struct worker *worker = worker_of(resident);
    if (site_id >= worker->known_sites) {
        bool *flags = realloc(worker->abandoned_sites, site_id + 1);
        if (!flags)
            fail_for_memory(resident);
        worker->abandoned_sites = flags;
        while (worker->known_sites <= site_id)
            flags[worker->known_sites++] = false;
    }
    return &worker->abandoned_sites[site_id];
}

/* Patience counts from the last lane's arrival. A long wait that was in vain once would be so again, so it
 * costs a worker only once in a launch. */
static bool gives_up(struct resident *resident, const struct parked_vector *vector, struct parked_lane *lanes,
                     uint64_t group, uint64_t lagging)
{
    struct parked_lane *last = &lanes[lowest_lane(group)];
    for_each_lane (lane, group)
        last = lanes[lane].turn > last->turn ? &lanes[lane] : last;
    if (group & vector->at[HEDDLE_PARKED_UNTIL_CONVERGED])
        return false;
    if (group & vector->at[HEDDLE_PARKED_TO_REGROUP])
        return vector->turns - last->turn >= REGROUPING_TURNS;
    bool *abandoned = is_abandoned(resident, last->site_id);
    if (*abandoned || vector->turns - last->turn < CONVERGING_TURNS)
        return *abandoned;
    uint64_t now = nanoseconds_now();
    if (!last->time)
        last->time = now;
    *abandoned = now - last->time > (lagging & ~vector->at[HEDDLE_PARKED_SPINNING] ? PATIENCE_WITH_WORKING
                                                                                   : PATIENCE_WITH_SPINNING);
    return *abandoned;
}

/* The lanes at the earliest site of the set. */
static uint64_t earliest_lanes(const struct parked_lane *lanes, uint64_t set)
{
    const struct parked_lane *earliest = &lanes[lowest_lane(set)];
    for_each_lane (lane, set)
        if (lanes[lane].site < earliest->site)
            earliest = &lanes[lane];
    uint64_t group = 0;
    for_each_lane (lane, set)
        group |=
            lanes[lane].site == earliest->site && lanes[lane].phase == earliest->phase ? lane_bit(lane) : 0;
    return group;
}

/* Lanes at an earlier warp operation or barrier that is not complete may be waiting for these, so they do not
 * count as lagging. */
void release_converged_lanes(struct resident *resident, uint32_t number)
{
    struct parked_vector *vector = &resident->parked.vectors[number];
    struct parked_lane *lanes = lanes_of_vector(&resident->parked, number);
    uint64_t rest = vector->at[HEDDLE_PARKED_TO_REGROUP] | vector->at[HEDDLE_PARKED_TO_CONVERGE] |
                    vector->at[HEDDLE_PARKED_UNTIL_CONVERGED],
             held = 0;
    while (rest) {
        uint64_t group = earliest_lanes(lanes, rest);
        const struct parked_lane *first = &lanes[lowest_lane(group)];
        uint64_t lagging =
            lanes_at_sites(lanes, vector->ready | looping_lanes(vector) | held, first->phase, first->mask);
        if (!lagging || gives_up(resident, vector, lanes, group, lagging & ~held))
            make_ready(vector, group);
        else
            held |= group;
        rest &= ~group;
    }
}

/* A warp has arrived once all its lanes have, at whichever call. Returns one of them, or null. */
static const struct parked_lane *arrival_of(const struct parked_lanes *parked, uint32_t warp)
{
    uint64_t waiting = parked->vectors[warp].at[HEDDLE_PARKED_AT_BARRIER];
    if (!waiting || waiting != all_parked_lanes(&parked->vectors[warp]))
        return NULL;
    const struct parked_lane *lanes = lanes_of_vector(parked, warp), *first = &lanes[lowest_lane(waiting)];
    for_each_lane (lane, waiting)
        if (lanes[lane].value != first->value)
            return NULL;
    return first;
}

bool open_barriers(struct resident *resident, bool is_standstill)
{
    struct parked_lanes *parked = &resident->parked;
    const struct heddle_block *block = &resident->running.block;
    uint32_t live = 0;
    uint64_t at_barriers = 0;
    for (uint32_t warp = 0; warp < parked->count; warp++) {
        live += all_parked_lanes(&parked->vectors[warp]) != 0;
        at_barriers |= parked->vectors[warp].at[HEDDLE_PARKED_AT_BARRIER];
    }
    if (!at_barriers)
        return false;
    uint32_t gone = howmany(block->size[0] * block->size[1] * block->size[2], block->warp_size) - live;
    uint64_t arrived[HEDDLE_BARRIER_COUNT] = {0};
    bool has_opened = false;
    for (uint32_t warp = 0; warp < parked->count; warp++) {
        const struct parked_lane *lane = arrival_of(parked, warp);
        if (!lane)
            continue;
        if (lane->value >= HEDDLE_BARRIER_COUNT)
            fail_for_barrier_number(block);
        uint64_t *warps = &arrived[lane->value];
        *warps |= lane_bit(warp);
        uint64_t count = (uint64_t)__builtin_popcountll(*warps);
        uint64_t expected = howmany((uint64_t)lane->operand, block->warp_size);
        if (count < live && (expected == 0 || count + (is_standstill ? gone : 0) < expected))
            continue;
        for_each_lane (each, *warps)
            make_ready(&parked->vectors[each], parked->vectors[each].at[HEDDLE_PARKED_AT_BARRIER]);
        *warps = 0;
        has_opened = true;
    }
    return has_opened;
}

static struct thread_wait wait_of(const void *context, uint32_t thread)
{
    const struct parked_lanes *parked = context;
    uint32_t number = thread / parked->width, lane = thread % parked->width;
    const struct parked_lane *record = &lanes_of_vector(parked, number)[lane];
    const uint64_t *at = parked->vectors[number].at;
    if (at[HEDDLE_PARKED_AT_SHUFFLE] & lane_bit(lane))
        return (struct thread_wait){WAITS_IN_SHUFFLE, record->mask};
    if (at[HEDDLE_PARKED_AT_BALLOT] & lane_bit(lane))
        return (struct thread_wait){WAITS_IN_BALLOT, record->mask};
    if (at[HEDDLE_PARKED_AT_BARRIER] & lane_bit(lane))
        return (struct thread_wait){WAITS_AT_BARRIER, record->value};
    return (struct thread_wait){0};
}

_Noreturn void report_parked_deadlock(struct resident *resident)
{
    const struct parked_lanes *parked = &resident->parked;
    fail_for_deadlock(&resident->running.block, parked->count * parked->width, wait_of, parked);
}
