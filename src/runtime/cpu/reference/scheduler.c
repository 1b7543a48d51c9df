/* Which fiber runs next. Fibers switch straight to each other, and one gets its stack only when it first
 * runs, so threads that never wait all use the same one. */
#include <sys/param.h>
#include <xxhash.h>

#include "base/machine.h"
#include "runtime/cpu/reference/state.h"
#include "runtime/cpu/services.h"

enum {
    SWEEPS_PER_TURN = 16,
    FINGERPRINT_BYTES = 4096,
};

static void enqueue(struct worker *worker, struct warp *warp)
{
    warp->next_in_queue = NULL;
    if (worker->queue_length++ == 0) {
        worker->queue_head = worker->queue_tail = warp;
    } else if (warp->resident->checked && warp != worker->warp && check_draw(2)) {
        warp->next_in_queue = worker->queue_head;
        worker->queue_head = warp;
    } else {
        worker->queue_tail = worker->queue_tail->next_in_queue = warp;
    }
}

void wake_lanes(struct worker *worker, struct warp *warp, uint64_t lanes)
{
    warp->next_turn |= lanes;
    if (warp->active)
        return;
    warp->active = true;
    warp->resident->active_warps++;
    enqueue(worker, warp);
}

static bool begin_turn(struct worker *worker)
{
    if (grid_has_failed(worker->share.grid) || (worker->queue_length == 0 && !admit_block(worker)))
        return false;
    struct warp *warp = worker->warp = worker->queue_head;
    worker->queue_head = warp->next_in_queue;
    worker->queue_length--;
    warp->ready = warp->next_turn;
    warp->next_turn = 0;
    warp->has_waited = false;
    return true;
}

static void end_turn(struct worker *worker)
{
    struct warp *warp = worker->warp;
    struct resident *resident = warp->resident;
    if (warp->next_turn)
        enqueue(worker, warp);
    bool all_spin = warp->has_waited && warp->next_turn && !(warp->next_turn & ~warp->spinning);
    worker->turns_without_exit += all_spin ? 1 : worker->resident_count;
    if (!all_spin) {
        worker->spinning_turns = 0;
        set_advancing(worker, true);
    }
    if (warp->has_waited)
        consider_admission(worker, all_spin);
    if (warp->next_turn)
        return;

    warp->active = false;
    if (--resident->active_warps > 0)
        return;
    if (resident->live_warps == 0)
        retire_block(worker, resident);
    else
        resolve_standstill(worker, resident);
}

static bool is_last_sweep(const struct warp *warp)
{
    return warp->sweeps % SWEEPS_PER_TURN == SWEEPS_PER_TURN - 1;
}

/* Leaves worker->warp with ready lanes, or returns false if the worker is done. */
static bool find_ready_lanes(struct worker *worker)
{
    struct warp *warp = worker->warp;
    if (warp->at_site)
        release_sites(warp);
    if (!warp->ready && warp->next_sweep) {
        if (is_last_sweep(warp)) {
            warp->next_turn |= warp->next_sweep;
            warp->has_waited = true;
            warp->sweeps += is_odd_turn_out(warp->sweeps);
        } else {
            warp->ready = warp->next_sweep;
        }
        warp->next_sweep = 0;
        warp->sweeps++;
    }
    if (warp->ready)
        return true;
    end_turn(worker);
    return begin_turn(worker);
}

static void run_thread(void *argument)
{
    const struct worker *worker = argument;
    const struct grid *grid = worker->share.grid;
    struct resident *resident = worker->warp->resident;
    grid->kernel->run(&resident->running.block, resident->shared, resident->shared + grid->shared_bytes,
                      worker->warp->number * worker->warp_size + worker->lane);
    service_exit_thread(&resident->running.block);
}

static void announce_switch(const struct worker *worker)
{
    const struct warp *warp = worker->warp;
    if (warp->resident->checked)
        check_switch(warp->resident->checked, warp->number * worker->warp_size + worker->lane,
                     running_fiber(worker)->stack->top);
}

static void start_fiber(struct worker *worker, struct fiber *fiber, struct context *from)
{
    worker->warp->started |= running_lane_bit(worker);
    fiber->other_states = SPIN_CYCLE_STATES;
    fiber->fingerprint = 0;
    fiber->stack = stacks_take(worker->stacks);
    if (fiber->stack) {
        announce_switch(worker);
        context_start(from, fiber->stack->top, run_thread, worker);
        return;
    }
    fail_for_block_memory(worker->share.grid);
    if (from != &worker->share.host)
        context_resume(&worker->share.host);
}

static void run_next_lane(struct worker *worker, struct context *from)
{
    if (!worker->warp->ready && !find_ready_lanes(worker))
        context_resume(&worker->share.host);
    struct warp *warp = worker->warp;
    uint32_t first = warp->resident->checked ? check_draw(worker->warp_size) : 0;
    worker->lane = (first + lowest(__builtin_rotateright64(warp->ready, first))) % HEDDLE_MAX_LANES;
    warp->ready &= ~running_lane_bit(worker);
    struct fiber *fiber = running_fiber(worker);
    if (!(warp->started & running_lane_bit(worker))) {
        start_fiber(worker, fiber, from);
        return;
    }
    announce_switch(worker);
    if (&fiber->context != from)
        context_switch(from, &fiber->context);
}

void run_warps(struct worker *worker)
{
    if (begin_turn(worker))
        run_next_lane(worker, &worker->share.host);
}

void suspend(struct worker *worker)
{
    run_next_lane(worker, &running_fiber(worker)->context);
}

/* Hashes the calling thread's registers and the near end of its stack. */
static __attribute__((noinline)) uint64_t take_fingerprint(const struct stack *stack)
{
    const char *bottom;
    MACHINE_SAVE_REGISTERS(bottom);
    uint64_t fingerprint = XXH3_64bits(bottom, MIN((size_t)(stack->top - bottom), FINGERPRINT_BYTES));
    /* No tail call: that would take the registers off the stack first. */
    __asm__ volatile("" : "+r"(fingerprint));
    return fingerprint;
}

/* A thread that gets on with its work has a counter or a pointer to show for it. One that is found in a state
 * that it was in before is spinning. That is a guess, and decides only who runs when. */
static __attribute__((noinline)) void note_state(struct worker *worker, uint64_t fingerprint)
{
    struct fiber *fiber = running_fiber(worker);
    if (fingerprint == fiber->fingerprint) {
        fiber->other_states = 0;
        worker->warp->spinning |= running_lane_bit(worker);
    } else if (++fiber->other_states >= SPIN_CYCLE_STATES) {
        fiber->fingerprint = fingerprint;
        fiber->other_states = 0;
        worker->warp->spinning &= ~running_lane_bit(worker);
    }
}

void service_poll(const struct heddle_block *block)
{
    struct worker *worker = worker_of(block);
    /* Turns differ in length, so only a look at every poll is sure to find a spinner's state again. */
    if (is_last_sweep(worker->warp) || (worker->warp->spinning & running_lane_bit(worker)))
        note_state(worker, take_fingerprint(running_fiber(worker)->stack));
    worker->warp->next_sweep |= running_lane_bit(worker);
    suspend(worker);
}

void service_yield(const struct heddle_block *block)
{
    struct worker *worker = worker_of(block);
    note_state(worker, take_fingerprint(running_fiber(worker)->stack));
    worker->warp->next_turn |= running_lane_bit(worker);
    worker->warp->has_waited = true;
    suspend(worker);
}

_Noreturn void service_exit_thread(const struct heddle_block *block)
{
    struct worker *worker = worker_of(block);
    struct warp *warp = worker->warp;
    if (!stacks_give_back(worker->stacks, running_fiber(worker)->stack))
        service_fail(block, "a thread overflowed its stack. Recurse less deeply.", NULL);
    worker->turns_without_exit = worker->spinning_turns = 0;
    warp->live &= ~running_lane_bit(worker);
    if (warp->resident->checked)
        check_exit_thread();
    if (warp->at_exchange)
        exchanges_after_exit(warp);
    if (!warp->live || warp->at_barrier[warp->latest_barrier])
        barriers_after_exit(worker, warp);

    struct context never_resumed;
    run_next_lane(worker, &never_resumed);
    __builtin_unreachable();
}
