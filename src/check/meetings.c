/* Barriers and warp operations, and threads that do not come to them. */
#include <inttypes.h>
#include <string.h>

#include "check/findings.h"
#include "check/meetings.h"
#include "check/order.h"
#include "check/progress.h"

/* The one on which the device library runs `#pragma omp barrier`. */
enum { TEAM_BARRIER = 1, MOST_RANGES_SHOWN = 4 };

/* Nothing else runs meanwhile, so only a thread that watches the clock could end the wait. */
static const double DEADLOCK_SECONDS = 2;

void hook_at(uint64_t place, const struct heddle_site *site)
{
    struct checked_thread *thread = checker.thread;
    thread->site = site;
    thread->barrier_path = thread->path + site->hash;
    thread->is_at_aligned_barrier = place == HEDDLE_AT_ALIGNED_BARRIER;
    thread->may_diverge |= place == HEDDLE_AT_DIVERGENT_CALL;
}

static const struct heddle_frame *frame_of(const struct checked_thread *thread)
{
    const struct heddle_site *site = thread->is_live ? own_site(thread, thread->site) : NULL;
    return site ? site->own : NULL;
}

static bool is_at_same_place(const struct checked_thread *a, const struct checked_thread *b)
{
    const struct heddle_frame *one = frame_of(a), *other = frame_of(b);
    if (!one || !other)
        return one == other && a->is_live == b->is_live;
    return one->line == other->line && strcmp(one->file, other->file) == 0 && a->path == b->path;
}

/* The ranges of threads that are where `first` is, from that one on. */
static void describe_place(FILE *event, const struct checked_block *block, uint32_t first, uint32_t count,
                           bool *is_listed)
{
    const struct checked_thread *model = &block->threads[first];
    char ranges[MOST_RANGES_SHOWN * sizeof ", 1023-1023" + sizeof ", ..."] = "", *end = ranges;
    uint32_t members = 0, range_count = 0;
    for (uint32_t start = first, next; start < count; start = next + 1) {
        for (next = start; next < count && is_at_same_place(model, &block->threads[next]); next++)
            is_listed[next] = true;
        members += next - start;
        if (next > start && range_count++ < MOST_RANGES_SHOWN)
            end += sprintf(end, next - start > 1 ? "%s%u-%u" : "%s%u", range_count > 1 ? ", " : "", start,
                           next - 1);
    }
    event_add(event, "waits", "%s %s%s %s%s", members > 1 ? "threads" : "thread", ranges,
              range_count > MOST_RANGES_SHOWN ? ", ..." : "", model->is_live ? "at " : "exited",
              model->is_live ? line_of(model, model->site).text : "");
}

static void describe_waits(FILE *event, const struct checked_block *block)
{
    const uint32_t *size = checker.launch.block, count = size[0] * size[1] * size[2];
    bool is_listed[HEDDLE_MAX_BLOCK_THREADS] = {0};
    for (uint32_t first = 0; first < count; first++)
        if (!is_listed[first])
            describe_place(event, block, first, count, is_listed);
}

static void report_block(enum bug_kind kind, const struct checked_thread *thread, const char *what)
{
    FILE *event = thread->block->is_broken ? NULL : begin_finding(kind, thread, thread->site, NULL);
    thread->block->is_broken = true;
    if (!event)
        return;
    event_add(event, "what", "%s", what);
    describe_waits(event, thread->block);
}

/* Of two barriers, the one that only some threads reach tends to come first in the source. */
static const struct checked_thread *earlier_of(const struct checked_thread *a, const struct checked_thread *b)
{
    return frame_of(b) && (!frame_of(a) || frame_of(b)->line < frame_of(a)->line) ? b : a;
}

void check_barrier(uint32_t id, uint64_t warps, bool is_whole_block)
{
    struct checked_block *block = checker.thread->block;
    uint64_t all_warps = (UINT64_C(2) << warp_of(checker.launch.threads - 1)) - 1;
    uint32_t meeting = order_meet(is_whole_block ? all_warps : warps, UINT64_MAX), present = 0;
    if (is_whole_block)
        block->whole_barrier = meeting;
    /* OpenMP's barriers, and the ends of its regions, imply a flush. After one, every atomic lengthens the
     * search for an order, which hides races. So it counts only if another team could tell. */
    bool is_fence = checker.launch.has_teams && block->has_work_to_flush;
    const struct checked_thread *first = NULL, *other = NULL;
    for (struct checked_thread *thread = block->threads; thread < block->threads + checker.launch.threads;
         thread++) {
        if (!thread->is_live || !(warps >> warp_of(thread->number) & 1))
            continue;
        thread->barrier = meeting;
        thread->barrier_warps = warps;
        thread->fence = is_fence ? meeting : thread->fence;
        present++;
        if ((thread->is_at_aligned_barrier || (id == TEAM_BARRIER && checker.launch.has_teams)) &&
            !thread->may_diverge) {
            first = first ? first : thread;
            other = thread->barrier_path != first->barrier_path ? thread : other;
        }
        thread->may_diverge = false;
    }
    if (other)
        report_block(BUG_BARRIER_DIVERGENCE, earlier_of(first, other),
                     "threads of one block wait at different barriers");
    else if (first && checker.launch.needs_all_at_barriers && present < checker.launch.threads)
        report_block(BUG_BARRIER_DIVERGENCE, first,
                     "some work-items have ended without reaching this barrier");
}

void check_warp_meeting(uint32_t warp, uint64_t lanes)
{
    order_meet(UINT64_C(1) << warp, lanes);
}

void check_caller_outside_mask(uint64_t mask)
{
    const struct checked_thread *thread = checker.thread;
    FILE *event = begin_finding(BUG_WARP_MASK, thread, thread->site, NULL);
    if (event)
        event_add(event, "what", "lane %u is not in its own mask, 0x%08" PRIx64, lane_of(thread->number),
                  mask);
    if (event && lane_of(thread->number) >= HEDDLE_WARP_SIZE && mask <= UINT32_MAX)
        event_add(event, "cause", "narrow-mask");
}

static void report_lost_lanes(const struct heddle_site *site, const char *what, uint64_t lanes)
{
    FILE *event = begin_finding(BUG_WARP_MASK, checker.thread, site, NULL);
    if (!event)
        return;
    event_add(event, "what", "%s, which loses the lanes 0x%016" PRIx64, what, lanes);
    event_add(event, "cause", "narrow-mask");
}

void hook_cut_mask(uint64_t lanes, const struct heddle_site *site)
{
    if (lanes > UINT32_MAX)
        report_lost_lanes(site, "a mask of 64 lanes is cut to 32 bits", lanes & ~(uint64_t)UINT32_MAX);
}

void hook_shift_word(uint64_t amount, const struct heddle_site *site)
{
    if (amount >= HEDDLE_WARP_SIZE && amount == lane_of(checker.thread->number))
        report_lost_lanes(site, "a mask of 32 bits is shifted by the lane's number", UINT64_C(1) << amount);
}

void check_lanes_missing(uint32_t thread, uint64_t mask, uint64_t missing)
{
    char what[128];
    snprintf(what, sizeof what,
             "the mask 0x%08" PRIx64 " names the lanes 0x%08" PRIx64 ", which never arrive", mask, missing);
    report_block(BUG_WARP_MASK, &checker.thread->block->threads[thread], what);
}

void check_barriers_stuck(uint32_t thread)
{
    report_block(BUG_BARRIER_DIVERGENCE, &checker.thread->block->threads[thread],
                 "threads wait for each other at different barriers, and none can go on");
}

bool check_all_spin(bool has_just_begun)
{
    send_overdue_findings();
    if (checker.launch.shares_host_memory || seconds_without_progress(has_just_begun) < DEADLOCK_SECONDS ||
        !checker.thread)
        return false;
    checker.thread->block->is_broken = false;
    report_block(BUG_DEADLOCK, checker.thread,
                 "every thread that is left waits for a change that none will make");
    return true;
}
