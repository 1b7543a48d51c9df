#include "check/tasks.h"

#include <stdlib.h>
#include <string.h>

#include "check/order.h"

/* Past these bounds tasks count as ordered. */
enum { MOST_UNJOINED = 256, DEEPEST = 64 };

enum { DEPEND_IN = 0x01, DEPEND_ALL_MEMORY = 0x80 };

/* As clang lays it out. */
struct dependence {
    uintptr_t address;
    size_t bytes;
    uint8_t kind;
};

struct task {
    /* Times. The first is also its name, and 0 that of the implicit task. */
    uint32_t began, ended, parent;
    bool is_joined; /* its parent waits for it at once */
    struct dependence *dependences;
    size_t dependence_count;
};

struct tasks {
    struct task running[DEEPEST], ended[MOST_UNJOINED]; /* the latter in the order of their ends */
    size_t depth, ended_count;                          /* the depth may be more than are kept */
    struct task next;                                   /* what has been said of the one about to begin */
    uint32_t groups[DEEPEST];
    size_t group_depth;
    uint32_t ignored_until; /* a barrier after this time */
};

static void forget(struct task *task)
{
    free(task->dependences);
    *task = (struct task){0};
}

void free_tasks(struct tasks *tasks)
{
    for (size_t i = 0; tasks && i < DEEPEST; i++)
        forget(&tasks->running[i]);
    for (size_t i = 0; tasks && i < tasks->ended_count; i++)
        forget(&tasks->ended[i]);
    if (tasks)
        forget(&tasks->next);
    free(tasks);
}

static uint32_t current(const struct tasks *tasks)
{
    return tasks->depth - 1 < DEEPEST ? tasks->running[tasks->depth - 1].began : 0;
}

static bool depends(const struct task *later, const struct task *earlier)
{
    for (size_t i = 0; earlier->parent == later->parent && i < later->dependence_count; i++)
        for (size_t j = 0; j < earlier->dependence_count; j++) {
            const struct dependence *a = &later->dependences[i], *b = &earlier->dependences[j];
            if (((a->kind | b->kind) & DEPEND_ALL_MEMORY) ||
                (a->address == b->address && (a->kind != DEPEND_IN || b->kind != DEPEND_IN)))
                return true;
        }
    return false;
}

/* Marks those that have to end before the task begins. */
static void mark_predecessors(const struct tasks *tasks, const struct task *task, bool *marks)
{
    size_t found[MOST_UNJOINED], found_count = 0;
    for (size_t i = tasks->ended_count; task->dependence_count && i-- > 0;) {
        bool is_before = depends(task, &tasks->ended[i]);
        for (size_t j = 0; j < found_count && !is_before; j++)
            is_before = depends(&tasks->ended[found[j]], &tasks->ended[i]);
        if (is_before)
            marks[found[found_count++] = i] = true;
    }
}

/* From then on they are part of whichever task has waited. */
static void join(struct tasks *tasks, const bool *marks)
{
    size_t kept = 0;
    for (size_t i = 0; i < tasks->ended_count; i++) {
        struct task task = tasks->ended[i];
        if (task.is_joined || marks[i])
            forget(&task);
        else
            tasks->ended[kept++] = task;
    }
    tasks->ended_count = kept;
}

/* `parent` is null for any. */
static void join_since(struct tasks *tasks, uint32_t time, const uint32_t *parent)
{
    bool marks[MOST_UNJOINED] = {0};
    for (size_t i = 0; i < tasks->ended_count; i++)
        marks[i] = tasks->ended[i].began >= time && (!parent || tasks->ended[i].parent == *parent);
    join(tasks, marks);
}

static void read_dependences(struct tasks *tasks, uint64_t count, const void *list)
{
    forget(&tasks->next);
    tasks->next.parent = current(tasks);
    tasks->next.dependences = zeroed(count, sizeof(struct dependence));
    tasks->next.dependence_count = count;
    if (count)
        memcpy(tasks->next.dependences, list, count * sizeof(struct dependence));
}

static void begin_task(struct tasks *tasks, const void *record)
{
    struct task task = tasks->next;
    tasks->next = (struct task){0};
    task.parent = current(tasks);
    task.began = order_tick();
    if (object_at(record))
        object_at(record)->is_task_record = true;
    if (tasks->depth++ < DEEPEST) {
        tasks->running[tasks->depth - 1] = task;
    } else {
        forget(&task);
        tasks->ignored_until = checker.now;
    }
}

static void end_task(struct tasks *tasks)
{
    if (--tasks->depth >= DEEPEST)
        return;
    if (tasks->ended_count == MOST_UNJOINED)
        join(tasks, (const bool[MOST_UNJOINED]){true});
    struct task *task = &tasks->ended[tasks->ended_count++];
    *task = tasks->running[tasks->depth];
    tasks->running[tasks->depth] = (struct task){0};
    task->ended = order_tick();
}

void follow_tasks(struct tasks **record, enum heddle_strand_event event, uint64_t number, const void *address)
{
    struct tasks *tasks = *record ? *record : (*record = zeroed(1, sizeof *tasks));
    uint32_t self = current(tasks);
    bool marks[MOST_UNJOINED] = {0};
    switch (event) {
    case HEDDLE_DEPEND:
        read_dependences(tasks, number, address);
        break;
    case HEDDLE_UNDEFERRED:
        tasks->next.is_joined = true;
        break;
    case HEDDLE_BEGIN_TASK:
        begin_task(tasks, address);
        break;
    case HEDDLE_END_TASK:
        end_task(tasks);
        join(tasks, marks);
        break;
    case HEDDLE_WAIT_FOR_CHILDREN:
        join_since(tasks, 0, &self);
        break;
    case HEDDLE_WAIT_FOR_DEPENDENCES:
        read_dependences(tasks, number, address);
        mark_predecessors(tasks, &tasks->next, marks);
        forget(&tasks->next);
        join(tasks, marks);
        break;
    case HEDDLE_BEGIN_GROUP:
        tasks->groups[tasks->group_depth++ % DEEPEST] = order_tick();
        break;
    case HEDDLE_END_GROUP:
        join_since(tasks, --tasks->group_depth < DEEPEST ? tasks->groups[tasks->group_depth] : 0, NULL);
        break;
    default:
        tasks->ignored_until = number ? checker.now : tasks->ignored_until;
    }
}

bool is_of_other_task(struct tasks *tasks, uint32_t time)
{
    const struct checked_thread *thread = checker.thread;
    if (tasks->ignored_until && distance_of(tasks->ignored_until, thread->number) == SAME_THREAD)
        return false;
    bool marks[MOST_UNJOINED] = {0}, has_marks = false;
    for (size_t i = 0; i < tasks->ended_count; i++) {
        const struct task *task = &tasks->ended[i];
        if (time < task->began || time >= task->ended)
            continue;
        for (size_t level = 0; !has_marks && level < tasks->depth && level < DEEPEST; level++)
            mark_predecessors(tasks, &tasks->running[level], marks);
        has_marks = true;
        if (!marks[i])
            return true;
    }
    return false;
}
