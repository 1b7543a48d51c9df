#include "openmp/checked_tasks.h"

#include <dlfcn.h>
#include <omp-tools.h>
#include <pthread.h>
#include <string.h>
#include <utlist.h>

#include "openmp/allocation.h"
#include "runtime/checking.h"
#include "runtime/runtime.h"

enum { MOST_UNJOINED = 256 };

/* One that the host has not waited for. */
struct unjoined {
    uint64_t number, serial;
    const void *parent;
    struct unjoined *prev, *next;
    int32_t count;
    struct dependence dependences[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct unjoined *tasks; /* oldest first */
static uint64_t serials;
static size_t task_count;
static atomic_bool sees_barriers;

static void lock_tasks(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_tasks(bool is_child)
{
    (void)is_child;
    pthread_mutex_unlock(&lock);
}

static const void *current_task(int32_t thread)
{
    return (void *)__kmpc_omp_get_target_async_handle_ptr(thread);
}

static bool is_named(const struct unjoined *task, struct dependence_list list)
{
    for (const struct dependence *a = list.items; a && a < list.items + list.count; a++)
        for (const struct dependence *b = task->dependences; b < task->dependences + task->count; b++)
            if (names_all_memory(a) ||
                (a->address == b->address && (a->kind != DEPEND_IN || b->kind != DEPEND_IN)))
                return true;
    return false;
}

static void join(struct unjoined *task)
{
    heddle_check_join(task->number);
    DL_DELETE(tasks, task); /* NOLINT(clang-analyzer-core.NullDereference): it is in the list */
    task_count--;
    free(task);
}

/* Each of the last two may be null for any. */
static void join_where(uint64_t first_serial, const void *parent, const struct dependence_list *names)
{
    struct unjoined *task, *following;
    lock_tasks();
    DL_FOREACH_SAFE(tasks, task, following)
    {
        if (task->serial >= first_serial && (!parent || task->parent == parent) &&
            (!names || is_named(task, *names)))
            join(task);
    }
    unlock_tasks(false);
}

void checked_tasks_follow(int32_t thread, struct dependence_list dependences)
{
    lock_tasks();
    for (const struct unjoined *task = tasks; task; task = task->next)
        if (task->parent == current_task(thread) && is_named(task, dependences))
            heddle_check_follow(task->number);
    unlock_tasks(false);
}

void checked_tasks_add(int32_t thread, struct dependence_list dependences, uint64_t number)
{
    size_t bytes = (size_t)dependences.count * sizeof *dependences.items;
    struct unjoined *task = allocate_zeroed(1, sizeof *task + bytes);
    *task = (struct unjoined){number, .parent = current_task(thread), .count = dependences.count};
    if (bytes)
        memcpy(task->dependences, dependences.items, bytes);
    lock_tasks();
    task->serial = serials++;
    DL_APPEND(tasks, task);
    task_count++;
    if (!sees_barriers || !libomp_is_intercepted())
        join(task);
    else if (task_count > MOST_UNJOINED)
        join(tasks);
    unlock_tasks(false);
}

void checked_tasks_join_children(int32_t thread)
{
    join_where(0, current_task(thread), NULL);
}

void checked_tasks_join_named(int32_t thread, struct dependence_list dependences)
{
    join_where(0, current_task(thread), &dependences);
}

/* Other waits do not pass through this library, so it hears of them as a tool. A barrier counts for all
 * teams, and a task group for all tasks since its start. */
static void note_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *region,
                      ompt_data_t *task, const void *code)
{
    enum { DEEPEST_GROUP = 16 };
    static _Thread_local uint64_t groups[DEEPEST_GROUP];
    static _Thread_local size_t depth;
    (void)region, (void)task, (void)code;
    if (kind == ompt_sync_region_taskwait)
        return;
    if (kind != ompt_sync_region_taskgroup) {
        if (endpoint != ompt_scope_begin)
            join_where(0, NULL, NULL);
    } else if (endpoint != ompt_scope_begin) {
        join_where(--depth < DEEPEST_GROUP ? groups[depth] : 0, NULL, NULL);
    } else if (depth++ < DEEPEST_GROUP) {
        lock_tasks();
        groups[depth - 1] = serials;
        unlock_tasks(false);
    }
}

/* A region of one thread ends with no barrier. */
static void note_end_of_region(ompt_data_t *region, ompt_data_t *task, int flags, const void *code)
{
    (void)region, (void)task, (void)flags, (void)code;
    join_where(0, NULL, NULL);
}

static int begin_tool(ompt_function_lookup_t look_up, int initial_device, ompt_data_t *tool)
{
    (void)initial_device, (void)tool;
    static const struct fork_handler handler = {lock_tasks, unlock_tasks};
    heddle_watch_forks(FORK_OPENMP_CHECKED_TASKS, &handler);
    ompt_set_callback_t set = (ompt_set_callback_t)look_up("ompt_set_callback");
    sees_barriers = set(ompt_callback_sync_region, (ompt_callback_t)note_wait) == ompt_set_always &&
                    set(ompt_callback_parallel_end, (ompt_callback_t)note_end_of_region) == ompt_set_always;
    return true;
}

static void end_tool(ompt_data_t *tool)
{
    (void)tool;
}

/* A tool of the program's own comes first. */
HEDDLE_EXPORT ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime)
{
    static ompt_start_tool_result_t tool = {begin_tool, end_tool, {0}};
    __typeof__(ompt_start_tool) *next = (__typeof__(next))dlsym(RTLD_NEXT, "ompt_start_tool");
    ompt_start_tool_result_t *other = next ? next(version, runtime) : NULL;
    const char *setting = getenv("HEDDLE_CHECK");
    return other || getenv("OMP_TOOL_LIBRARIES") || !setting || !*setting ? other : &tool;
}
