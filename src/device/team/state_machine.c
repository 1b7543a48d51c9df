/* Teams on real threads, as a GPU and the reference engine have them. In SPMD mode every thread runs the
 * serial code. Otherwise a main thread, alone in an extra warp, runs it and hands regions to the workers. */
#include "device/openmp/team.h"

enum { BLOCK_BARRIER = 0, TEAM_BARRIER = 1, INLINE_ARGUMENTS = 32 };

/* Written by the main thread while the workers wait at BLOCK_BARRIER. */
static BLOCK_SHARED struct {
    region_body *body; /* null ends the workers */
    uint32_t size;
    struct control_variables controls;
    void **arguments;
    void *inline_arguments[INLINE_ARGUMENTS];
} published;

/* Arrivals at the software barrier since the region began. */
static BLOCK_SHARED uint64_t arrivals;

static uint32_t main_thread(void)
{
    return (__gpu_num_threads_x() - 1) & -__heddle_warp_size();
}

static bool is_main_thread(void)
{
    return __heddle_has_main_thread() && __gpu_thread_id_x() == main_thread();
}

/* The lanes of one warp may arrive from different places. */
static void meet_block(void)
{
    __nvvm_barrier_sync(BLOCK_BARRIER);
}

uint32_t __heddle_worker_count(void)
{
    return __gpu_num_threads_x() - (__heddle_has_main_thread() ? __heddle_warp_size() : 0);
}

uint32_t __heddle_worker_number(void)
{
    return is_main_thread() ? 0 : __gpu_thread_id_x();
}

void __kmpc_begin_sharing_variables(void ***arguments, uint64_t count)
{
    void **room = count <= INLINE_ARGUMENTS ? (void **)published.inline_arguments
                                            : (void **)malloc(count * sizeof *room);
    if (!room)
        __heddle_fail("the device heap has no room for a parallel region's variables", NULL);
    *arguments = published.arguments = room;
}

void __kmpc_end_sharing_variables(void)
{
    if (published.arguments != (void **)published.inline_arguments)
        free((void *)published.arguments);
}

void __kmpc_get_shared_variables(void ***arguments)
{
    *arguments = published.arguments;
}

/* Fetches the published region, and enters it if the caller belongs to its team. */
bool __kmpc_kernel_parallel(region_body **body)
{
    *body = published.body;
    if (!*body || __gpu_thread_id_x() >= published.size)
        return false;
    enter_outer_region(__gpu_thread_id_x(), published.size, published.controls);
    return true;
}

void __kmpc_kernel_end_parallel(void)
{
    enter_initial_task();
}

static void serve_main_thread(void)
{
    for (;;) {
        meet_block();
        region_body *body;
        bool takes_part = __kmpc_kernel_parallel(&body);
        if (!body)
            return;
        if (takes_part) {
            void **arguments;
            __kmpc_get_shared_variables(&arguments);
            body(arguments);
            __kmpc_kernel_end_parallel();
        }
        meet_block();
    }
}

int32_t __kmpc_target_init(void *, void *)
{
    enter_initial_task();
    if (is_main_thread() || __heddle_kernel_mode() == HEDDLE_KERNEL_SERIAL || !__heddle_has_main_thread())
        return RUNS_USER_CODE;
    if (__gpu_thread_id_x() < __heddle_worker_count())
        serve_main_thread();
    return (int32_t)__gpu_thread_id_x();
}

void __kmpc_target_deinit(void)
{
    if (!__heddle_has_main_thread())
        return;
    published.body = NULL;
    meet_block();
}

static void hand_to_workers(uint32_t size, region_body *body, void **arguments, uint64_t argument_count)
{
    void **shared_arguments;
    __kmpc_begin_sharing_variables(&shared_arguments, argument_count);
    for (uint64_t i = 0; i < argument_count; i++)
        shared_arguments[i] = arguments[i];
    published.body = body;
    published.size = size;
    published.controls = current_task()->controls;
    arrivals = 0;
    meet_block();
    meet_block();
    __kmpc_end_sharing_variables();
}

/* A team of one has nobody to wait for, but the checker has to see the flush. */
static void meet_alone(void)
{
    __nvvm_membar_cta();
}

EXPANDED void __heddle_run_team(uint32_t size, region_body *body, void **arguments, uint64_t argument_count)
{
    bool all_are_here = !__heddle_has_main_thread();
    if (!all_are_here && size > 1) {
        hand_to_workers(size, body, arguments, argument_count);
        return;
    }
    struct task_state outside = *current_task();
    uint32_t thread = __heddle_worker_number();
    if (all_are_here) {
        if (thread == 0)
            arrivals = 0;
        meet_block();
    }
    if (thread < size) {
        enter_outer_region(thread, size, outside.controls);
        body(arguments);
        *current_task() = outside;
    }
    if (all_are_here)
        meet_block();
    else
        meet_alone();
}

static void software_barrier(uint32_t size)
{
    uint64_t *counter = (uint64_t *)&arrivals;
    uint64_t all_arrived = (__atomic_fetch_add(counter, 1, __ATOMIC_ACQ_REL) / size + 1) * size;
    while (__atomic_load_n(counter, __ATOMIC_ACQUIRE) < all_arrived)
        step_aside();
}

void __heddle_team_barrier(void)
{
    uint32_t size = current_task()->team_size;
    /* The hardware counts whole warps, so it serves unless a warp has live threads outside the team. */
    if (size == 1)
        meet_alone();
    else if (size % __heddle_warp_size() == 0 || size >= __heddle_worker_count())
        __nvvm_barrier_sync_cnt(TEAM_BARRIER, (size + __heddle_warp_size() - 1) & -__heddle_warp_size());
    else
        software_barrier(size);
}

void __heddle_divergent_team_barrier(void)
{
    __heddle_team_barrier();
}

/* clang wraps each critical region in a loop that admits the lanes of this mask one by one. */
uint64_t __kmpc_warp_active_thread_mask(void)
{
    return __heddle_warp_active();
}

void __kmpc_syncwarp(uint64_t lanes)
{
    __heddle_warp_ballot(lanes, true);
}
