/* Which of a block's parked lanes go on next. The vectors take turns, and after each round the block offers
 * its worker to others. */
#include <stdlib.h>
#include <string.h>

#include "runtime/cpu/simd/state.h"

enum { LEAST_CAPACITY = 8, MOST_TURNS_IN_A_ROUND = 64 };

/* The width changes only between regions, when no lane is parked. */
static void make_room(struct resident *resident, const struct heddle_parking *parking)
{
    struct parked_lanes *parked = &resident->parked;
    if (parking->vector >= parked->capacity || parking->width != parked->width) {
        parked->width = parking->width;
        parked->capacity = MAX(2 * parking->vector, LEAST_CAPACITY);
        struct parked_vector *vectors = reallocarray(parked->vectors, parked->capacity, sizeof *vectors);
        if (!vectors)
            fail_for_memory(resident);
        parked->vectors = vectors;
        struct parked_lane *lanes =
            reallocarray(parked->lanes, (size_t)parked->capacity * parked->width, sizeof *lanes);
        if (!lanes)
            fail_for_memory(resident);
        parked->lanes = lanes;
    }
    while (parked->count <= parking->vector)
        parked->vectors[parked->count++] = (struct parked_vector){0};
}

void service_park(const struct heddle_block *block, const struct heddle_parking *parking)
{
    struct parked_lanes *parked = &resident_of(block)->parked;
    make_room(resident_of(block), parking);
    struct parked_vector *vector = &parked->vectors[parking->vector];
    struct parked_lane *lanes = lanes_of_vector(parked, parking->vector);
    bool converges = parking->reason >= HEDDLE_PARKED_TO_REGROUP;
    vector->at[parking->reason] |= parking->lanes;
    for_each_lane (lane, parking->lanes) {
        parked->has_moved |= !(parked->looping & lane_bit(lane)) || lanes[lane].site != parking->site;
        lanes[lane] = (struct parked_lane){.mask = converges ? parking->awaited_sites : parking->masks[lane],
                                           .value = parking->values[lane],
                                           .operand = parking->operands[lane],
                                           .phase = parking->phase,
                                           .site = parking->site,
                                           .site_id = parking->site_id,
                                           .turn = vector->turns};
    }
}

static void end_turn(struct parked_lanes *parked, const struct heddle_parking *parking)
{
    bool has_moved = parked->has_moved || parking->has_moved ||
                     (parked->looping & ~looping_lanes(&parked->vectors[parked->current]));
    parked->round_has_moved |= has_moved;
    /* Only the turns of lanes that spin are short enough to give several. */
    if (!has_moved || parked->vectors[parked->current].at[HEDDLE_PARKED_WORKING] ||
        parked->turns == MOST_TURNS_IN_A_ROUND) {
        parked->current++;
        parked->turns = 0;
    }
}

/* Lanes of different phases have different code. The others stay ready for the next turn. */
static bool begin_turn(struct resident *resident, struct heddle_parking *parking)
{
    struct parked_lanes *parked = &resident->parked;
    struct parked_vector *vector = &parked->vectors[parked->current];
    const struct parked_lane *lanes = lanes_of_vector(parked, parked->current);
    complete_warp_operations(parked, parked->current);
    release_converged_lanes(resident, parked->current);
    uint64_t candidates = vector->ready | looping_lanes(vector), chosen = 0;
    if (!candidates)
        return false;
    parking->phase = lanes[lowest_lane(vector->ready ? vector->ready : candidates)].phase;
    for_each_lane (lane, candidates) {
        chosen |= lanes[lane].phase == parking->phase ? lane_bit(lane) : 0;
        parking->operands[lane] = lanes[lane].site;
        parking->masks[lane] = lanes[lane].mask;
    }
    parked->looping = chosen & looping_lanes(vector);
    parked->has_moved = chosen != parked->looping;
    parked->turns++;
    vector->turns++;
    vector->ready = candidates & ~chosen;
    vector->at[HEDDLE_PARKED_SPINNING] = vector->at[HEDDLE_PARKED_WORKING] = 0;
    parking->lanes = chosen;
    parking->vector = parked->current;
    parking->still_parked = all_parked_lanes(vector);
    parking->has_moved = false;
    parking->head_start = is_odd_turn_out(vector->turns);
    return true;
}

/* False if no lane is parked any more. */
static bool end_round(struct resident *resident)
{
    struct parked_lanes *parked = &resident->parked;
    bool has_moved = open_barriers(resident, false) || parked->round_has_moved;
    uint64_t any = 0, able = 0, working = 0;
    for (const struct parked_vector *vector = parked->vectors; vector < parked->vectors + parked->count;
         vector++) {
        any |= all_parked_lanes(vector);
        able |= vector->ready | looping_lanes(vector);
        working |= vector->at[HEDDLE_PARKED_WORKING];
    }
    parked->current = 0;
    parked->round_has_moved = false;
    if (!any) {
        parked->count = 0;
        parked->looping = 0;
        worker_of(resident)->idle_since = 0;
        return false;
    }
    if (!able && !has_moved && !open_barriers(resident, true))
        report_parked_deadlock(resident);
    if (has_moved)
        yield_worker_now_and_then(resident);
    else
        yield_worker(resident, !working);
    return true;
}

uint32_t service_unpark(const struct heddle_block *block, struct heddle_parking *parking)
{
    struct resident *resident = resident_of(block);
    struct parked_lanes *parked = &resident->parked;
    if (parked->turns > 0)
        end_turn(parked, parking);
    do {
        for (; parked->current < parked->count; parked->current++, parked->turns = 0)
            if (begin_turn(resident, parking))
                return true;
    } while (end_round(resident));
    return false;
}
