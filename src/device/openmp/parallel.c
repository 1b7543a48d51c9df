/* Opening a parallel region: whether it is serialized, and how large its team is. */
#include "device/openmp/schedule.h"

static uint32_t choose_team_size(int32_t asked)
{
    const struct control_variables *controls = &current_task()->controls;
    if (controls->forbids_active_levels)
        return 1;
    uint32_t wanted = asked > 0 ? (uint32_t)asked : controls->threads;
    uint32_t size = wanted ? smaller(wanted, __heddle_worker_count()) : __heddle_worker_count();
    if (__heddle_kernel_mode() == HEDDLE_KERNEL_GENERIC &&
        (__heddle_launch_flags() & HEDDLE_LAUNCH_ROUND_TEAMS))
        return size < __heddle_warp_size() ? 1 : size & -__heddle_warp_size();
    return size;
}

static EXPANDED void run_serialized(region_body *body, void **arguments)
{
    struct task_state *task = current_task();
    struct task_state outside = *task;
    task->level++;
    task->thread = 0;
    task->team_size = 1;
    task->in_explicit_task = false;
    task->in_final_task = false;
    body(arguments);
    *task = outside;
}

static EXPANDED void check_strict(int32_t strict, int32_t condition, int32_t asked, uint32_t size)
{
    if (strict && condition && asked > 1 && size != (uint32_t)asked)
        __heddle_fail("a num_threads(strict: ...) clause asks for more threads than the team has", NULL);
}

/* The compiler calls one of these two in place of __kmpc_parallel_60 where it can tell which applies. */
EXPANDED void __heddle_nested_parallel(struct ident *, int32_t, int32_t condition, int32_t threads, int32_t,
                                       region_body *body, void *, void **arguments, uint64_t, int32_t strict)
{
    check_strict(strict, condition, threads, 1);
    run_serialized(body, arguments);
}

/* A divisor of the size, so that each thread does all the work of several. Failing one whole vector, a few
 * are faster than part of one, which runs under a mask throughout. */
static EXPANDED uint32_t narrowed(uint32_t size, uint32_t lanes)
{
    enum { MOST_VECTORS = 4 };
    if (lanes == HEDDLE_MAX_BLOCK_THREADS)
        return size;
    if (size % lanes == 0)
        return lanes;
    for (uint32_t divisor = smaller(size, MOST_VECTORS * lanes); divisor > lanes; divisor--)
        if (size % divisor == 0)
            return divisor;
    return size;
}

/* `useful_threads` is one vector's if the program cannot tell a narrowed team, and else the largest block's.
 */
EXPANDED void __heddle_outermost_parallel(struct ident *, int32_t, int32_t condition, int32_t threads,
                                          uint32_t useful_threads, region_body *body, void *,
                                          void **arguments, uint64_t argument_count, int32_t strict)
{
    uint32_t size = condition ? choose_team_size(threads) : 1;
    check_strict(strict, condition, threads, size);
    if (__heddle_worker_number() == 0)
        __heddle_reset_loops();
    __heddle_run_team(narrowed(size, useful_threads), body, arguments, argument_count);
}

EXPANDED void __kmpc_parallel_60(struct ident *location, int32_t thread, int32_t condition, int32_t threads,
                                 int32_t binding, region_body *body, void *wrapper, void **arguments,
                                 uint64_t argument_count, int32_t strict)
{
    if (current_task()->level > 0 || current_task()->in_explicit_task)
        __heddle_nested_parallel(location, thread, condition, threads, binding, body, wrapper, arguments,
                                 argument_count, strict);
    else
        __heddle_outermost_parallel(location, thread, condition, threads, HEDDLE_MAX_BLOCK_THREADS, body,
                                    wrapper, arguments, argument_count, strict);
}

EXPANDED void __kmpc_parallel_51(struct ident *location, int32_t thread, int32_t condition, int32_t threads,
                                 int32_t binding, region_body *body, void *wrapper, void **arguments,
                                 uint64_t argument_count)
{
    __kmpc_parallel_60(location, thread, condition, threads, binding, body, wrapper, arguments,
                       argument_count, false);
}

/* The compiler calls this first in a bare kernel, whose block then counts as one parallel region. */
void __heddle_enter_bare_kernel(void)
{
    uint32_t thread =
        __gpu_thread_id_x() +
        __gpu_num_threads_x() * (__gpu_thread_id_y() + __gpu_num_threads_y() * __gpu_thread_id_z());
    enter_outer_region(thread, __gpu_num_threads_x() * __gpu_num_threads_y() * __gpu_num_threads_z(),
                       (struct control_variables){0});
    if (!__heddle_deals_on_demand() && !__heddle_has_ordered_loops())
        return;
    if (thread == 0)
        __heddle_reset_loops();
    __gpu_sync_threads();
}

uint16_t __kmpc_parallel_level(struct ident *, uint32_t)
{
    return (uint16_t)current_task()->level;
}

int32_t __kmpc_global_thread_num(struct ident *)
{
    return (int32_t)current_task()->thread;
}

int8_t __kmpc_is_spmd_exec_mode(void)
{
    return (int8_t)(__heddle_kernel_mode() == HEDDLE_KERNEL_SPMD);
}

/* The launch has fixed the teams already, and a block's threads have no places to be bound to. */
void __kmpc_push_num_teams(struct ident *, int32_t, int32_t, int32_t) {}
void __kmpc_push_proc_bind(struct ident *, uint32_t, int) {}

/* Only clang's callbacks for reductions ask. */
uint32_t __kmpc_get_warp_size(void)
{
    return HEDDLE_WARP_SIZE;
}

uint32_t __kmpc_get_hardware_thread_id_in_block(void)
{
    return __heddle_kernel_mode() == HEDDLE_KERNEL_BARE ? current_task()->outer_thread
                                                        : __heddle_worker_number();
}

uint32_t __kmpc_get_hardware_num_threads_in_block(void)
{
    return __heddle_worker_count() * __gpu_num_threads_y() * __gpu_num_threads_z();
}
