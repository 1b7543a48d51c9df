#include "openmp/deferred.h"

#include <pthread.h>
#include <stdalign.h>
#include <string.h>
#include <sys/param.h>

#include "openmp/allocation.h"
#include "openmp/devices.h"
#include "openmp/siblings.h"
#include "openmp/stand_ins.h"
#include "runtime/checking.h"

enum {
    TASK_ALIGNMENT = 64, /* as libomp's */
    /* libomp releases a task from the end of the one before, so running each on the spot is a recursion. */
    MOST_NESTING_BYTES = 64 << 10,
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): clang's fields follow the task */
struct deferred {
    struct sibling sibling; /* first, so that an event is its task */
    const struct source_location *location;
    const void *parent;
    int32_t thread, flags;
    int default_device;
    omp_event_handle_t stand_in; /* if libomp orders it */
    struct deferred *outer;      /* among the unsubmitted */
    alignas(TASK_ALIGNMENT) struct task task;
};

/* A copy constructor may generate tasks between the allocation of one and its submission. */
static _Thread_local struct deferred *unsubmitted;
static _Thread_local const struct deferred *submitting; /* to libomp */
static _Thread_local const struct deferred *starting;   /* whichever way */
static _Thread_local bool is_late;

static _Thread_local struct {
    const void *parent; /* that is waiting on this thread, or null */
    uintptr_t frame;
} waiting;

FROM_LIBOMP(__kmpc_omp_task_with_deps)
FROM_LIBOMP(__kmpc_omp_taskwait)

/* Not null in a thread that has deferred a task. */
static pthread_key_t generator_key;

/* libomp waits for the tasks of a thread that ends, too, but under a lock that running them needs. */
static void finish_thread(void *unused)
{
    (void)unused;
    int32_t thread = __kmpc_global_thread_num(NULL);
    deferred_taskwait(NULL, thread);
    /* For the children of its tasks. */
    heddle_queues_drain();
}

/* Keys are destroyed in the order of their making, and libomp makes its own only when it is first used. */
__attribute__((constructor)) static void watch_threads(void)
{
    pthread_key_create(&generator_key, finish_thread);
}

static struct task *allocate_deferred(const struct source_location *location, int32_t thread, int32_t flags,
                                      size_t task_bytes, size_t shared_bytes, task_routine *routine)
{
    size_t shareds = roundup(offsetof(struct deferred, task) + task_bytes, alignof(max_align_t));
    struct deferred *deferred =
        allocated(aligned_alloc(TASK_ALIGNMENT, roundup(shareds + shared_bytes, TASK_ALIGNMENT)));
    /* NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the handle is a pointer, as an enum */
    *deferred = (struct deferred){
        .location = location,
        .parent = (void *)__kmpc_omp_get_target_async_handle_ptr(thread),
        .thread = thread,
        .flags = flags,
        .default_device = omp_get_default_device(),
        .outer = unsubmitted,
        .task = {(char *)deferred + shareds, .routine = routine},
    };
    unsubmitted = deferred;
    /* A parallel region waits for its own. */
    if (omp_get_level() == 0)
        pthread_setspecific(generator_key, &generator_key);
    return &deferred->task;
}

/* Cancellation is left to libomp, which alone knows whether a task is to be skipped. */
static struct task *allocate(const struct source_location *location, int32_t thread, int32_t flags,
                             size_t task_bytes, size_t shared_bytes, task_routine *routine)
{
    return (omp_in_final() || omp_get_cancellation() ? __kmpc_omp_task_alloc : allocate_deferred)(
        location, thread, flags, task_bytes, shared_bytes, routine);
}

HEDDLE_EXPORT struct task *__kmpc_omp_target_task_alloc(const struct source_location *location,
                                                        int32_t thread, int32_t flags, size_t task_bytes,
                                                        size_t shared_bytes, task_routine *routine,
                                                        int64_t device_number)
{
    (void)device_number; /* the task passes it again */
    /* So that the devices are there, and their handlers are in place, before any fork or exit. */
    device_count();
    return allocate(location, thread, flags, task_bytes, shared_bytes, routine);
}

bool deferred_owns(const struct task *task)
{
    return unsubmitted && task == &unsubmitted->task;
}

/* clang's code sets the ICVs of the current task, and may run the region on the host. So it gets a task of
 * libomp's around it, on whichever thread this is. */
static enum heddle_error_code run(struct heddle_event *event)
{
    struct deferred *deferred = (struct deferred *)event;
    const struct source_location *location = deferred->location;
    int32_t thread = __kmpc_global_thread_num(location);
    struct task *frame = __kmpc_omp_task_alloc(location, thread, TASK_TIED, sizeof *frame, 0, NULL);
    __kmpc_omp_task_begin_if0(location, thread, frame);
    omp_set_default_device(deferred->default_device);
    bool was_late = is_late;
    is_late = deferred != starting;
    deferred->task.routine(thread, &deferred->task);
    if (deferred->flags & TASK_HAS_DESTRUCTORS)
        deferred->task.destructors(thread, &deferred->task);
    is_late = was_late;
    __kmpc_omp_task_complete_if0(location, thread, frame);
    if (!deferred->sibling.cover)
        omp_fulfill_event(deferred->stand_in);
    return HEDDLE_NO_ERROR;
}

static void retire(struct heddle_event *event)
{
    siblings_remove((struct sibling *)event);
    free(event);
}

static const struct heddle_event_operations operations = {.run = run, .retire = retire};

/* In a parallel region, the wait may be a barrier, at which no thread would come for the command. */
static enum heddle_start usual_start(void)
{
    /* The checker compares the host's copies as they are now, and sees only what comes after a command. With
     * unified memory a kernel may be waiting for the host. */
    if (heddle_is_checking() && !devices_share_host_memory())
        return HEDDLE_START_HERE;
    bool has_own_cores = device_count() > 0 && heddle_device_describe(heddle_device_at(0))->has_own_cores;
    return has_own_cores || omp_get_level() > 0 ? HEDDLE_START_NOW : HEDDLE_START_SOON;
}

static enum heddle_start start_after_release(const struct deferred *deferred)
{
    if (deferred == submitting)
        return usual_start();
    bool runs_here = waiting.parent == deferred->parent && omp_get_level() == 0 &&
                     waiting.frame - (uintptr_t)__builtin_frame_address(0) < MOST_NESTING_BYTES;
    return runs_here ? HEDDLE_START_HERE : HEDDLE_START_NOW;
}

static void start_released(void *argument)
{
    struct deferred *deferred = argument;
    siblings_add_released(&deferred->sibling, &operations, deferred->parent);
    heddle_event_let_go(&deferred->sibling.event, start_after_release(deferred), HEDDLE_NO_ERROR);
}

static void submit_through_libomp(struct deferred *deferred, struct dependence_list dependences)
{
    /* libomp would hold the lock of such a set only until the stand-in's own, empty body has returned. */
    for (int32_t i = 0; i < dependences.count; i++)
        if (dependences.items[i].kind == DEPEND_MUTEXINOUTSET)
            dependences.items[i].kind = DEPEND_INOUT;
    siblings_hand_over(deferred->location, deferred->thread, dependences);
    submitting = deferred;
    stand_in_start(deferred->location, deferred->thread,
                   (struct stand_in){dependences, start_released, deferred}, &deferred->stand_in);
    submitting = NULL;
}

void deferred_submit(struct task *task, struct dependence_list dependences)
{
    struct deferred *deferred = (struct deferred *)((char *)task - offsetof(struct deferred, task));
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): allocate_deferred has put it there */
    unsubmitted = deferred->outer;
    starting = deferred;
    if (siblings_can_order(dependences)) {
        siblings_add(&deferred->sibling, &operations, deferred->location, deferred->thread, dependences);
        heddle_event_let_go(&deferred->sibling.event, usual_start(), HEDDLE_NO_ERROR);
    } else {
        submit_through_libomp(deferred, dependences);
    }
    starting = NULL;
}

bool deferred_overlaps_host(void)
{
    return is_late;
}

int32_t deferred_submit_any(const struct source_location *location, int32_t thread, struct task *task,
                            struct dependence_list dependences)
{
    if (deferred_owns(task)) {
        deferred_submit(task, dependences);
        return 0;
    }
    siblings_hand_over(location, thread, dependences);
    return libomp__kmpc_omp_task_with_deps()(location, thread, task, dependences.count, dependences.items, 0,
                                             NULL);
}

struct call {
    void (*function)(const void *data);
    uint64_t data[];
};

static int32_t make_call(int32_t thread, struct task *task)
{
    (void)thread;
    const struct call *call = task->shareds;
    call->function(call->data);
    return 0;
}

/* An object points to its dependences, and the place before them holds their number. */
static struct dependence_list gather(int object_count, omp_depend_t *objects)
{
    struct dependence_list all = {0};
    for (int i = 0; i < object_count; i++) {
        const struct dependence *own = objects[i];
        size_t count = own[-1].address;
        all.items = allocated(reallocarray(all.items, all.count + count + 1, sizeof *own));
        memcpy(all.items + all.count, own, count * sizeof *own);
        all.count += (int32_t)count;
    }
    return all;
}

void deferred_call(void (*function)(const void *data), const void *data, size_t bytes, int object_count,
                   omp_depend_t *objects)
{
    static const struct source_location nowhere = {.text = ";unknown;unknown;0;0;;"};
    int32_t thread = __kmpc_global_thread_num(&nowhere);
    struct task *task =
        allocate(&nowhere, thread, TASK_TIED, sizeof *task, sizeof(struct call) + bytes, make_call);
    struct call *call = task->shareds;
    call->function = function;
    memcpy(call->data, data, bytes);
    struct dependence_list dependences = gather(object_count, objects);
    deferred_submit_any(&nowhere, thread, task, dependences);
    free(dependences.items);
}

/* While the thread waits in libomp, it may as well run the children that libomp releases. */
int32_t deferred_taskwait(const struct source_location *location, int32_t thread)
{
    const void *outer = waiting.parent;
    waiting.parent = (void *)__kmpc_omp_get_target_async_handle_ptr(thread);
    if (!outer)
        waiting.frame = (uintptr_t)__builtin_frame_address(0);
    siblings_await_all(thread);
    int32_t result = libomp__kmpc_omp_taskwait()(location, thread);
    waiting.parent = outer;
    return result;
}
