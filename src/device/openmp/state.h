/* A thread's OpenMP state: where it stands in the nest of parallel regions, and its control variables. */
#ifndef HEDDLE_DEVICE_OPENMP_STATE_H
#define HEDDLE_DEVICE_OPENMP_STATE_H

#include <gpuintrin.h>

#include "abi/device.h"
#include "abi/kernel.h"
#include "device/platform.h"

/* The source location that clang passes to most entry points. */
struct ident;

/* Every thread has its own copy, taken when it enters a region or a task and dropped when it leaves. In each
 * field, zero is the default. */
struct control_variables {
    uint32_t threads;
    uint32_t schedule_kind;
    uint32_t schedule_chunk;
    uint32_t forbids_active_levels;
    uint32_t dynamic;
    uint32_t default_device;
    uint64_t allocator;
};

/* A thread's view of a loop that clang dispatches chunk by chunk. The chunks are numbered from 0. */
struct dispatched_loop {
    uint64_t first;   /* the loop's first iteration; the fields below count from it */
    uint64_t count;   /* of the whole loop */
    uint64_t chunk;   /* iterations at a time, at least; 0 for one balanced share for each thread */
    uint64_t longest; /* the first chunks of a guided loop */
    uint64_t chunks;  /* of the whole loop */
    uint64_t next;    /* this thread's next chunk, if they go round in turn */
    uint64_t current; /* the iteration that an ordered loop is in */
    uint32_t is_on_demand;
    uint32_t has_passed_turn; /* in that iteration */
};

/* Sums over the region's loops so far, with the current one. All threads meet the same loops in the same
 * order, so each can keep these for itself. */
struct loop_totals {
    uint64_t chunks_on_demand;
    uint64_t ordered_loops;
    uint64_t ordered_iterations;
};

/* Only the outermost region can be active, so two teams describe the whole nest. */
struct task_state {
    uint32_t level;
    uint32_t thread;
    uint32_t team_size;
    uint32_t outer_thread; /* in the region at level 1 */
    uint32_t outer_team_size;
    uint32_t in_explicit_task; /* how many are under way in the innermost region */
    uint32_t in_final_task;
    uint16_t carry;      /* of inline PTX */
    uint16_t last_error; /* of CUDA's runtime */
    struct control_variables controls;
    struct dispatched_loop loop;
    struct loop_totals totals;
};

_Static_assert(sizeof(struct task_state) <= HEDDLE_TASK_STATE_BYTES, "the compiler reserves too little");

static inline struct task_state *current_task(void)
{
    return __heddle_task_state();
}

static inline void enter_outer_region(uint32_t thread, uint32_t team_size, struct control_variables controls)
{
    *current_task() = (struct task_state){
        .level = 1,
        .thread = thread,
        .team_size = team_size,
        .outer_thread = thread,
        .outer_team_size = team_size,
        .controls = controls,
    };
}

static inline void enter_initial_task(void)
{
    *current_task() = (struct task_state){.team_size = 1, .outer_team_size = 1};
}

static inline uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t team_number(void)
{
    return __gpu_block_id_x() +
           __gpu_num_blocks_x() * (__gpu_block_id_y() + __gpu_num_blocks_y() * __gpu_block_id_z());
}

static inline uint32_t team_count(void)
{
    return __gpu_num_blocks_x() * __gpu_num_blocks_y() * __gpu_num_blocks_z();
}

#endif
