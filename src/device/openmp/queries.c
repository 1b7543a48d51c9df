/* The omp_* routines that read and set control variables, or tell a thread where it is. */
#include "device/openmp/schedule.h"

static const double SECONDS_PER_TICK = 1e-9;

int omp_get_thread_num(void)
{
    return (int)current_task()->thread;
}

int omp_get_num_threads(void)
{
    return (int)current_task()->team_size;
}

int omp_get_team_num(void)
{
    return (int)team_number();
}

int omp_get_num_teams(void)
{
    return (int)team_count();
}

int omp_get_max_teams(void)
{
    return __heddle_teams_limit();
}

int omp_get_thread_limit(void)
{
    return (int)(__heddle_worker_count() * __gpu_num_threads_y() * __gpu_num_threads_z());
}

int omp_get_teams_thread_limit(void)
{
    return omp_get_thread_limit();
}

int omp_get_num_procs(void)
{
    return omp_get_thread_limit();
}

int omp_get_level(void)
{
    return (int)current_task()->level;
}

int omp_get_active_level(void)
{
    return current_task()->outer_team_size > 1;
}

int omp_in_parallel(void)
{
    return omp_get_active_level();
}

int omp_get_ancestor_thread_num(int level)
{
    if (level < 0 || level > omp_get_level())
        return -1;
    return level == 1 ? (int)current_task()->outer_thread : 0;
}

int omp_get_team_size(int level)
{
    if (level < 0 || level > omp_get_level())
        return -1;
    return level == 1 ? (int)current_task()->outer_team_size : 1;
}

int omp_in_explicit_task(void)
{
    return current_task()->in_explicit_task != 0;
}

int omp_in_final(void)
{
    return (int)current_task()->in_final_task;
}

void omp_set_num_threads(int threads)
{
    if (threads > 0)
        current_task()->controls.threads = (uint32_t)threads;
}

int omp_get_max_threads(void)
{
    uint32_t threads = current_task()->controls.threads;
    return threads ? (int)threads : omp_get_thread_limit();
}

void omp_set_dynamic(int dynamic)
{
    current_task()->controls.dynamic = dynamic != 0;
}

int omp_get_dynamic(void)
{
    return (int)current_task()->controls.dynamic;
}

int omp_get_supported_active_levels(void)
{
    return 1;
}

void omp_set_max_active_levels(int levels)
{
    if (levels >= 0)
        current_task()->controls.forbids_active_levels = levels == 0;
}

int omp_get_max_active_levels(void)
{
    return !current_task()->controls.forbids_active_levels;
}

void omp_set_nested(int nested)
{
    if (nested)
        omp_set_max_active_levels(omp_get_supported_active_levels());
}

int omp_get_nested(void)
{
    return false;
}

void omp_set_schedule(uint32_t kind, int chunk)
{
    current_task()->controls.schedule_kind = kind;
    current_task()->controls.schedule_chunk = chunk > 0 ? (uint32_t)chunk : 0;
}

void omp_get_schedule(uint32_t *kind, int *chunk)
{
    const struct control_variables *controls = &current_task()->controls;
    *kind = controls->schedule_kind ? controls->schedule_kind : USER_SCHEDULE_STATIC;
    *chunk = controls->schedule_kind ? (int)controls->schedule_chunk : 1;
}

void omp_set_default_device(int device)
{
    current_task()->controls.default_device = (uint32_t)device;
}

int omp_get_default_device(void)
{
    return (int)current_task()->controls.default_device;
}

int omp_is_initial_device(void)
{
    return false;
}

int omp_get_device_num(void)
{
    return __heddle_device_number();
}

int omp_get_num_devices(void)
{
    return __heddle_device_count();
}

int omp_get_initial_device(void)
{
    return __heddle_device_count();
}

double omp_get_wtime(void)
{
    return (double)__nvvm_read_ptx_sreg_globaltimer() * SECONDS_PER_TICK;
}

double omp_get_wtick(void)
{
    return SECONDS_PER_TICK;
}

int omp_get_cancellation(void)
{
    return false;
}

int omp_get_max_task_priority(void)
{
    return 0;
}

/* A device has no places, and binds no thread to one. */
int omp_get_proc_bind(void)
{
    return false;
}

int omp_get_num_places(void)
{
    return 0;
}

int omp_get_place_num_procs(int)
{
    return 0;
}

int omp_get_place_num(void)
{
    return -1;
}

int omp_get_partition_num_places(void)
{
    return 0;
}

void omp_get_place_proc_ids(int, int *) {}
void omp_get_partition_place_nums(int *) {}
