/* Shuffles, ballots and the active mask. */
#include "runtime/cpu/reference/state.h"

/* How long lanes wait for their active mask while others, which may be spinning unseen, keep polling. */
enum { PATIENT_SWEEPS = 1 << 14 };

/* As in PTX, lanes meet if they ask for the same operation with the same mask, at whichever call. */
static void exchange_if_complete(struct warp *warp, const struct fiber *asker)
{
    uint64_t group = asker->partners & warp->live;
    if (group & ~warp->at_exchange)
        return;
    uint64_t votes = 0;
    for (uint64_t rest = group; rest; rest &= rest - 1) {
        const struct fiber *fiber = &warp->lanes[lowest(rest)];
        if (fiber->exchange != asker->exchange || (fiber->partners & warp->live) != group)
            return;
        votes |= (uint64_t)(fiber->value != 0) << lowest(rest);
    }
    for (uint64_t rest = group; rest; rest &= rest - 1) {
        struct fiber *fiber = &warp->lanes[lowest(rest)];
        if (fiber->exchange == EXCHANGE_BALLOT)
            fiber->result = votes;
        else if (fiber->source_lane < HEDDLE_MAX_LANES && (group >> fiber->source_lane & 1))
            fiber->result = warp->lanes[fiber->source_lane].value;
        else
            fiber->result = fiber->value;
    }
    if (warp->resident->checked)
        check_warp_meeting(warp->number, group);
    warp->at_exchange &= ~group;
    warp->ready |= group;
}

static uint64_t exchange(struct worker *worker, enum exchange kind, uint64_t mask, uint32_t value,
                         uint32_t source_lane)
{
    /* Nobody waits for a lane that is not in its own mask. */
    if (!(mask & running_lane_bit(worker))) {
        if (worker->warp->resident->checked)
            check_caller_outside_mask(mask);
        return kind == EXCHANGE_SHUFFLE ? value : 0;
    }
    struct fiber *fiber = running_fiber(worker);
    fiber->exchange = kind;
    fiber->partners = mask;
    fiber->value = value;
    fiber->source_lane = source_lane;
    worker->warp->at_exchange |= running_lane_bit(worker);
    exchange_if_complete(worker->warp, fiber);
    suspend(worker);
    return fiber->result;
}

uint32_t service_shuffle(const struct heddle_block *block, uint64_t mask, uint32_t value,
                         uint32_t source_lane)
{
    return (uint32_t)exchange(worker_of(block), EXCHANGE_SHUFFLE, mask, value, source_lane);
}

uint64_t service_ballot(const struct heddle_block *block, uint64_t mask, uint32_t vote)
{
    return exchange(worker_of(block), EXCHANGE_BALLOT, mask, vote, 0);
}

void exchanges_after_exit(struct warp *warp)
{
    for (uint64_t rest = warp->at_exchange; rest; rest &= (rest - 1) & warp->at_exchange)
        exchange_if_complete(warp, &warp->lanes[lowest(rest)]);
}

bool abandon_missing_lanes(struct worker *worker, struct warp *warp)
{
    if (!warp->at_exchange)
        return false;
    const struct fiber first = warp->lanes[lowest(warp->at_exchange)];
    uint64_t present = 0;
    for (uint64_t rest = warp->at_exchange & first.partners; rest; rest &= rest - 1) {
        const struct fiber *fiber = &warp->lanes[lowest(rest)];
        if (fiber->exchange == first.exchange &&
            (fiber->partners & warp->live) == (first.partners & warp->live))
            present |= UINT64_C(1) << lowest(rest);
    }
    check_lanes_missing(warp->number * worker->warp_size + lowest(present), first.partners,
                        first.partners & warp->live & ~present);
    for (uint64_t rest = present; rest; rest &= rest - 1)
        warp->lanes[lowest(rest)].partners = present;
    exchange_if_complete(warp, &warp->lanes[lowest(present)]);
    wake_lanes(worker, warp, present);
    return true;
}

uint64_t service_active_mask(const struct heddle_block *block, uint32_t site)
{
    struct worker *worker = worker_of(block);
    struct warp *warp = worker->warp;
    struct fiber *fiber = running_fiber(worker);
    fiber->site = site;
    if (!warp->at_site)
        warp->at_site_since = warp->sweeps;
    warp->at_site |= running_lane_bit(worker);
    suspend(worker);
    return fiber->result;
}

static uint64_t release_lowest_site(struct warp *warp)
{
    uint64_t group = 0;
    uint32_t lowest_site = UINT32_MAX;
    for (uint64_t rest = warp->at_site; rest; rest &= rest - 1) {
        uint32_t site = warp->lanes[lowest(rest)].site;
        if (site < lowest_site) {
            lowest_site = site;
            group = 0;
        }
        if (site == lowest_site)
            group |= UINT64_C(1) << lowest(rest);
    }
    for (uint64_t rest = group; rest; rest &= rest - 1)
        warp->lanes[lowest(rest)].result = group;
    warp->at_site &= ~group;
    warp->ready |= group;
    return group;
}

void release_sites(struct warp *warp)
{
    if (warp->lanes[lowest(warp->at_site)].site & HEDDLE_SITE_ALWAYS_CONVERGES) {
        if (!warp->next_sweep && !warp->next_turn)
            release_lowest_site(warp);
        return;
    }
    bool overdue = warp->sweeps - warp->at_site_since > PATIENT_SWEEPS;
    if (!overdue && (warp->next_sweep & ~warp->spinning))
        return;
    /* Lanes that spin round a low site may be waiting for those at a higher one. */
    uint64_t group;
    do
        group = release_lowest_site(warp);
    while (warp->at_site && (overdue || !(group & ~warp->spinning)));
}
