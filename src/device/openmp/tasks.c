/* Explicit tasks. Each runs at once on the thread that creates it, which meets every dependence and leaves
 * nothing to wait for. */
#include "device/openmp/state.h"

enum { TASK_IS_FINAL = 2, TASK_HAS_DESTRUCTORS = 8, TASK_ALIGNMENT = 64 };
enum taskloop_clause { TASKLOOP_GRAINSIZE = 1, TASKLOOP_NUM_TASKS = 2 };

struct task;
typedef int32_t task_function(int32_t thread, struct task *task);
typedef void task_duplicator(struct task *copy, struct task *pattern, int32_t is_last);

/* The start of clang's task record. Its private variables follow, and then its shared ones' addresses. */
struct task {
    void *shareds;
    task_function *entry;
    int32_t part;
    task_function *destructors;
};

/* Ours, just before the record. */
struct task_header {
    _Alignas(TASK_ALIGNMENT) uint64_t record_bytes;
    int32_t flags;
    uint32_t shareds_bytes;
    uint32_t was_in_explicit_task;
    uint32_t was_in_final_task;
    struct control_variables outer_controls;
};

_Static_assert(sizeof(struct task_header) == TASK_ALIGNMENT, "its size serves as an alignment");

static struct task_header *header_of(struct task *task)
{
    return (struct task_header *)task - 1;
}

/* The header lies at the end of this much room. clang does not say what the record's copies need, but that
 * divides its size. */
static uint64_t alignment_of_record(uint64_t bytes)
{
    return (bytes & -bytes) > sizeof(struct task_header) ? bytes & -bytes : sizeof(struct task_header);
}

struct task *__kmpc_omp_task_alloc(struct ident *, int32_t, int32_t flags, uint64_t record_bytes,
                                   uint64_t shareds_bytes, task_function *entry)
{
    record_bytes = (record_bytes + sizeof(void *) - 1) & -sizeof(void *);
    uint64_t alignment = alignment_of_record(record_bytes);
    char *memory = aligned_alloc(alignment, alignment + record_bytes + shareds_bytes);
    if (!memory)
        __heddle_fail("the device heap has no room for a task", NULL);
    struct task_header *header = (struct task_header *)(memory + alignment) - 1;
    header->record_bytes = record_bytes;
    header->shareds_bytes = (uint32_t)shareds_bytes;
    header->flags = flags;
    struct task *task = (struct task *)(header + 1);
    *task = (struct task){.shareds = (char *)task + record_bytes, .entry = entry};
    return task;
}

static void discard(struct task *task)
{
    if (header_of(task)->flags & TASK_HAS_DESTRUCTORS)
        task->destructors(0, task);
    free((char *)task - alignment_of_record(header_of(task)->record_bytes));
}

void __kmpc_omp_task_begin_if0(struct ident *, int32_t, struct task *task)
{
    struct task_state *state = current_task();
    struct task_header *header = header_of(task);
    header->was_in_explicit_task = state->in_explicit_task;
    header->was_in_final_task = state->in_final_task;
    header->outer_controls = state->controls;
    state->in_explicit_task++;
    state->in_final_task |= (header->flags & TASK_IS_FINAL) != 0;
}

void __kmpc_omp_task_complete_if0(struct ident *, int32_t, struct task *task)
{
    struct task_state *state = current_task();
    const struct task_header *header = header_of(task);
    state->in_explicit_task = header->was_in_explicit_task;
    state->in_final_task = header->was_in_final_task;
    state->controls = header->outer_controls;
    discard(task);
}

/* The compiler has made all tasks tied ones, which run to their end. */
int32_t __kmpc_omp_task(struct ident *location, int32_t thread, struct task *task)
{
    __kmpc_omp_task_begin_if0(location, thread, task);
    task->entry(thread, task);
    __kmpc_omp_task_complete_if0(location, thread, task);
    return 0;
}

int32_t __kmpc_omp_task_with_deps(struct ident *location, int32_t thread, struct task *task, int32_t, void *,
                                  int32_t, void *)
{
    return __kmpc_omp_task(location, thread, task);
}

/* `lower` and `upper` point into the pattern, of which each task is a copy with bounds of its own. */
static void run_taskloop(struct ident *location, int32_t thread, struct task *pattern, const uint64_t *lower,
                         const uint64_t *upper, int64_t step, int32_t clause, uint64_t amount, bool strict,
                         task_duplicator *duplicate)
{
    uint64_t first = *lower, low = step > 0 ? first : *upper, high = step > 0 ? *upper : first;
    uint64_t count = (int64_t)high < (int64_t)low ? 0 : (high - low) / (step > 0 ? step : -step) + 1;
    uint64_t tasks = 1;
    if (clause == TASKLOOP_GRAINSIZE && amount > 0 && amount < count)
        tasks = count / amount;
    else if (clause == TASKLOOP_NUM_TASKS && amount > 0)
        tasks = amount < count ? amount : count;

    const struct task_header *header = header_of(pattern);
    for (uint64_t index = 0, done = 0; done < count; index++) {
        struct task *task = __kmpc_omp_task_alloc(location, thread, header->flags, header->record_bytes,
                                                  header->shareds_bytes, pattern->entry);
        __builtin_memcpy(task, pattern, header->record_bytes + header->shareds_bytes);
        task->shareds = (char *)task + header->record_bytes;
        ((uint64_t *)task)[lower - (uint64_t *)pattern] = first + done * step;
        if (strict && clause == TASKLOOP_GRAINSIZE && amount > 0)
            done += amount < count - done ? amount : count - done;
        else
            done += count / tasks + (index < count % tasks);
        ((uint64_t *)task)[upper - (uint64_t *)pattern] = first + (done - 1) * step;
        if (duplicate)
            duplicate(task, pattern, done == count);
        __kmpc_omp_task(location, thread, task);
    }
    discard(pattern);
}

void __kmpc_taskloop(struct ident *location, int32_t thread, struct task *pattern, int32_t,
                     const uint64_t *lower, const uint64_t *upper, int64_t step, int32_t, int32_t clause,
                     uint64_t amount, task_duplicator *duplicate)
{
    run_taskloop(location, thread, pattern, lower, upper, step, clause, amount, false, duplicate);
}

/* With the `strict` modifier, every task but the last has exactly the grain's size. */
void __kmpc_taskloop_5(struct ident *location, int32_t thread, struct task *pattern, int32_t,
                       const uint64_t *lower, const uint64_t *upper, int64_t step, int32_t, int32_t clause,
                       uint64_t amount, int32_t strict, task_duplicator *duplicate)
{
    run_taskloop(location, thread, pattern, lower, upper, step, clause, amount, strict, duplicate);
}

/* No two tasks of a reduction overlap in time, so all of them work on the one variable. */
void *__kmpc_task_reduction_get_th_data(int32_t, void *, void *variable)
{
    return variable;
}

void *__kmpc_taskred_init(int32_t, int32_t, void *items)
{
    return items;
}

void *__kmpc_taskred_modifier_init(struct ident *, int32_t, int32_t, int32_t, void *items)
{
    return items;
}

int32_t __kmpc_omp_taskwait(struct ident *, int32_t)
{
    return 0;
}

int32_t __kmpc_omp_taskyield(struct ident *, int32_t, int32_t)
{
    return 0;
}

int32_t __kmpc_omp_reg_task_with_affinity(struct ident *, int32_t, struct task *, int32_t, void *)
{
    return 0;
}

void __kmpc_task_reduction_modifier_fini(struct ident *, int32_t, int32_t) {}
void __kmpc_omp_wait_deps(struct ident *, int32_t, int32_t, void *, int32_t, void *) {}
void __kmpc_omp_taskwait_deps_51(struct ident *, int32_t, int32_t, void *, int32_t, void *, int32_t) {}
void __kmpc_taskgroup(struct ident *, int32_t) {}
void __kmpc_end_taskgroup(struct ident *, int32_t) {}
