#include "openmp/stand_ins.h"

FROM_LIBOMP(__kmpc_omp_task_with_deps)

static int32_t release(int32_t thread, struct task *task)
{
    (void)thread;
    const struct stand_in *stand_in = task->shareds;
    if (stand_in->on_release)
        stand_in->on_release(stand_in->argument);
    return 0;
}

static int32_t do_nothing(int32_t thread, struct task *task)
{
    (void)thread, (void)task;
    return 0;
}

/* Both tasks are untied. libomp gives a fulfilled task to any thread of the team to finish, and a tied one
 * would stay for ever with a thread that is waiting in an unrelated task.
 *
 * libomp also stops counting the fulfilled task before that thread has released its successors. In between, a
 * wait would return too early, and a serial team would not count new tasks at all. So an ordinary task
 * follows the stand-in, and keeps the count up. */
void stand_in_start(const struct source_location *location, int32_t thread, struct stand_in stand_in,
                    omp_event_handle_t *handle)
{
    struct task *task =
        __kmpc_omp_task_alloc(location, thread, TASK_DETACHABLE, sizeof *task, sizeof stand_in, release);
    struct task *follower = __kmpc_omp_task_alloc(location, thread, 0, sizeof *follower, 0, do_nothing);
    *(struct stand_in *)task->shareds = stand_in;
    *handle = __kmpc_task_allow_completion_event(location, thread, task);
    struct dependence before = {(uintptr_t)task, 1, DEPEND_INOUT}, after = {(uintptr_t)task, 1, DEPEND_IN};
    libomp__kmpc_omp_task_with_deps()(location, thread, task, stand_in.dependences.count,
                                      stand_in.dependences.items, 1, &before);
    libomp__kmpc_omp_task_with_deps()(location, thread, follower, 1, &after, 0, NULL);
}
