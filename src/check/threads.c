/* The course of a launch: its blocks, their threads, and the order in which they run. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/location.h"
#include "check/findings.h"
#include "check/host/usage.h"
#include "check/locals.h"
#include "check/order.h"
#include "check/strands.h"

static struct {
    struct checked_block *blocks;
    uint64_t block_count, step, first; /* the order of blocks */
    uint64_t random;
    bool is_counted;
    bool has_failed; /* a block was given up before all its threads had ended */
} run;

static uint64_t next_random(void)
{
    return scrambled(++run.random);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

uint32_t check_draw(uint32_t bound)
{
    return checker.shuffles ? (uint32_t)(next_random() % bound) : 0;
}

uint64_t check_block_order(uint64_t index)
{
    return (uint64_t)(((unsigned __int128)index * run.step + run.first) % run.block_count);
}

void check_begin_launch(const struct check_launch *launch)
{
    checker.launch = *launch;
    checker.is_in_launch = true;
    checker.language = launch->language;
    checker.has_released = checker.has_acquired = false;
    checker.has_other_effects = launch->shares_host_memory;
    checker.stamp = running_stamp();
    checker.present = present_clock();
    drop_joined_footprints();
    struct loaded_range code = find_loaded_range(launch->kernel);
    checker.code_start = code.start;
    checker.code_end = code.end;
    order_begin_launch();
    run.has_failed = run.is_counted = false;
}

bool check_shuffles(void)
{
    return checker.shuffles;
}

void check_abandon_launch(void)
{
    checker.is_in_launch = false;
}

void check_begin_trace(void)
{
    const struct check_launch *launch = &checker.launch;
    *launch->kernel->hooks = check_hooks;
    count_launch();
    run.is_counted = true;

    /* Each launch starts from the seed, so that it does not matter in which order host threads launch. */
    run.random = scrambled(checker.seed);
    run.block_count = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    run.first = checker.shuffles ? next_random() % run.block_count : 0;
    run.step = checker.shuffles ? next_random() % run.block_count : 1;
    while (common_divisor(run.step, run.block_count) != 1)
        run.step++;
}

void check_end_launch(void)
{
    for (struct checked_block *block; (block = run.blocks);) {
        run.blocks = block->next;
        if (block->is_in_use)
            check_end_block(block);
        object_destroy(block->shared);
        free(block);
    }
    if (!run.is_counted)
        count_launch();
    checker.has_other_effects |= run.has_failed;
    keep_usages();
    if (run.has_failed)
        count_failed_launch();
    else
        send_findings();
    trim_spare_locals();
    order_end_launch();
    checker.thread = NULL;
    checker.watches_writes = checker.is_in_launch = false;
}

static size_t thread_room(void)
{
    return roundup(checker.launch.threads, checker.launch.warp_size);
}

static struct checked_block *find_unused_block(void)
{
    for (struct checked_block *block = run.blocks; block; block = block->next)
        if (!block->is_in_use)
            return block;
    struct checked_block *block = zeroed(1, sizeof *block + thread_room() * sizeof *block->threads);
    block->shared = create_shared_memory();
    block->next = run.blocks;
    return run.blocks = block;
}

struct checked_block *check_begin_block(const uint32_t id[3], char **shared)
{
    const uint32_t *grid = checker.launch.grid;
    struct checked_block *block = find_unused_block();
    block->number = id[0] + grid[0] * (id[1] + (uint64_t)grid[1] * id[2]);
    block->is_in_use = true;
    block->is_broken = block->has_work_to_flush = false;
    block->distribute_began = block->iteration_began = block->released_at = 0;
    order_switch_block(block);
    block->began = block->whole_barrier = checker.now;
    checker.thread = NULL;
    for (uint32_t number = 0; number < thread_room(); number++) {
        struct checked_thread *thread =
            memset(&block->threads[number], 0, offsetof(struct checked_thread, calls));
        thread->block = block;
        thread->number = number;
        thread->is_live = number < checker.launch.threads;
    }
    for (struct object *variable = block->shared->parts; variable; variable = variable->next) {
        variable->birth = checker.now;
        if (variable->kind == OBJECT_SHARED)
            mark_unwritten(variable);
    }
    *shared = block->shared->start;
    return block;
}

void check_end_block(struct checked_block *block)
{
    for (uint32_t number = 0; number < checker.launch.threads; number++) {
        run.has_failed |= block->threads[number].is_live;
        drop_all_locals(&block->threads[number]);
        free_strands(&block->threads[number]);
    }
    block->is_in_use = false;
    send_overdue_findings();
}

void check_switch(struct checked_block *block, uint32_t thread, const char *stack_top)
{
    if (!checker.thread || checker.thread->block != block)
        order_switch_block(block);
    checker.thread = &block->threads[thread];
    checker.thread->stack_top = stack_top;
}

void check_note_output(void)
{
    checker.has_other_effects = true;
}

void check_exit_thread(void)
{
    checker.thread->is_live = false;
    drop_all_locals(checker.thread);
}
