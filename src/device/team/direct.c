/* Teams on the SIMD engine: the serial code runs once, as scalar code, and calls each region as a function
 * that runs a whole block. */
#include "device/openmp/team.h"

typedef void region_prologue(uint32_t size, const struct control_variables *controls);

/* The compiler turns this into `size` threads that each call the prologue and then the body. */
void __heddle_fork(uint32_t size, region_prologue *prologue, const struct control_variables *controls,
                   uint64_t control_bytes, region_body *body, void **arguments);

static void enter_region(uint32_t size, const struct control_variables *controls)
{
    enter_outer_region(__gpu_thread_id_x(), size, *controls);
}

int32_t __kmpc_target_init(void *, void *)
{
    enter_initial_task();
    return RUNS_USER_CODE;
}

void __kmpc_target_deinit(void) {}

uint32_t __heddle_worker_count(void)
{
    return __gpu_num_threads_x();
}

uint32_t __heddle_worker_number(void)
{
    return __gpu_thread_id_x();
}

EXPANDED void __heddle_run_team(uint32_t size, region_body *body, void **arguments, uint64_t)
{
    /* A copy, so that the state's own address does not escape. */
    struct control_variables controls = current_task()->controls;
    __heddle_fork(size, enter_region, &controls, sizeof controls, body, arguments);
}

void __heddle_team_barrier(void)
{
    if (current_task()->team_size > 1)
        __gpu_sync_threads();
}

void __heddle_divergent_team_barrier(void)
{
    if (current_task()->team_size > 1)
        __nvvm_barrier_sync(0);
}

/* clang wraps each critical region in a loop that admits the lanes of this mask one by one, and has them meet
 * after each turn. A vector's lanes do that anyway, and the lock keeps out those that have parted from it. */
uint64_t __kmpc_warp_active_thread_mask(void)
{
    return 0;
}

void __kmpc_syncwarp(uint64_t) {}
