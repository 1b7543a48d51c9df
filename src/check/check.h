/* The checker, as the runtime sees it. It keeps all device memory, and can trace a launch, one GPU thread at
 * a time. All but check_start and check_directive are called between check_lock and check_unlock. */
#ifndef HEDDLE_CHECK_CHECK_H
#define HEDDLE_CHECK_CHECK_H

#include <stddef.h>

#include "abi/check.h"
#include "abi/manifest.h"
#include "abi/memory_note.h"
#include "base/error.h"

/* `setting` is that of HEDDLE_CHECK. */
bool check_start(const char *setting, struct heddle_error *error);
extern bool check_has_started;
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
/* The running command reads or writes these bytes by some other means. They may be the host's. */
void check_command_access(const void *address, size_t bytes, bool writes);
/* What the calling thread does from now on is for the OpenMP directive at this place, or with null for none.
 */
void check_directive(const char *place);
void check_front_end(enum heddle_language language, bool shares_host_memory);

void check_describe(const struct heddle_memory_note *note);
/* Names the allocation, for as long as it has no better name. */
void check_name_argument(const void *address, const char *name);
/* The next launch may use only as much of the allocation as these calls span. With 0 bytes, that ends. */
void check_give_window(const void *address, size_t bytes);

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
    uint64_t stack_bytes; /* of each thread */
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
/* It has been screened, or traced. Or else it is going to begin again. */
void check_end_launch(void);
void check_abandon_launch(void);

/* The rest is for tracing. */

void check_begin_trace(void);
bool check_shuffles(void);

/* With --shuffle these permute the blocks, and draw a number below `bound`. Else they give `index`, and 0. */
uint64_t check_block_order(uint64_t index);
uint32_t check_draw(uint32_t bound);

struct checked_block;

struct checked_block *check_begin_block(const uint32_t id[3], char **shared);
void check_end_block(struct checked_block *block);
/* This thread runs from now on. */
void check_switch(struct checked_block *block, uint32_t thread, const char *stack_top);
void check_exit_thread(void);
/* It prints. */
void check_note_output(void);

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
