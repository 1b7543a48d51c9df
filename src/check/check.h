/* The checker, as the runtime sees it. It keeps all device memory, and follows one GPU thread at a time.
 * All but check_start are called between check_lock and check_unlock. */
#ifndef HEDDLE_CHECK_CHECK_H
#define HEDDLE_CHECK_CHECK_H

#include <stddef.h>

#include "abi/check.h"
#include "abi/manifest.h"
#include "abi/memory_note.h"
#include "base/error.h"

/* `setting` is that of HEDDLE_CHECK. */
bool check_start(const char *setting, struct heddle_error *error);
void check_lock(void);
void check_unlock(void);

/* Memory, from the host's side */

enum memory_use {
    USED_BY_DEVICE,
    USED_BY_HOST_TOO,   /* which may write to it directly */
    USED_FOR_VARIABLES, /* it is zero, and has to be divided by check_describe */
};

/* Null if there is no room. */
void *check_allocate(int device, size_t bytes, enum memory_use use);
void check_release(void *memory);
bool check_owns(const void *address);
/* Either end may be the host's. */
void check_transfer(void *destination, const void *source, size_t bytes);

void check_describe(const struct heddle_memory_note *note);
/* Names the allocation, for as long as it has no better name. */
void check_name_argument(const void *address, const char *name);

/* Launches */

struct check_launch {
    const char *location;
    const struct heddle_check_descriptor *kernel;

    int device;
    uint32_t grid[3], block[3];
    uint32_t threads;           /* of a block, with any main thread's warp */
    bool needs_all_at_barriers; /* also threads that would rather exit */
    bool has_teams;             /* it is OpenMP, and not a bare grid */
    enum heddle_language language;
    uint32_t warp_size;
    bool shares_host_memory, reaches_peers;
    bool overlaps_host; /* the host may be changing its own copies meanwhile */
    /* All of a block's shared memory, and those parts of it that the kernel does not list. */
    uint64_t shared_bytes;
    const struct heddle_shared_variable *dynamic_shared;
    size_t dynamic_shared_count;
    /* Whether it lies in the engine's own memory, such as a thread's stack. */
    bool (*is_engine_memory)(const void *address);
};

extern const struct heddle_check_hooks check_hooks;

void check_begin_launch(const struct check_launch *launch);
void check_end_launch(void);

/* With --shuffle these permute the blocks, and draw a number below `bound`. Else they give `index`, and 0. */
uint64_t check_block_order(uint64_t index);
uint32_t check_draw(uint32_t bound);

struct checked_block;

struct checked_block *check_begin_block(const uint32_t id[3], char **shared);
void check_end_block(struct checked_block *block);
/* This thread runs from now on. */
void check_switch(struct checked_block *block, uint32_t thread, const char *stack_top);
void check_exit_thread(void);

/* These threads of the running block have met. */
void check_barrier(uint32_t id, uint64_t warps, bool is_whole_block);
void check_warp_meeting(uint32_t warp, uint64_t lanes);

/* Of the running thread. */
void check_caller_outside_mask(uint64_t mask);
/* No thread of the running block can go on: this one waits for these lanes, or at a barrier. */
void check_lanes_missing(uint32_t thread, uint64_t mask, uint64_t missing);
void check_barriers_stuck(uint32_t thread);
/* True if all have been spinning for so long, and to no effect, that the launch should end. */
bool check_all_spin(bool has_just_begun);

void *check_heap_allocate(uint64_t bytes, uint64_t alignment);
void check_heap_release(void *memory);

#endif
