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

void stand_in_start(const struct source_location *location, int32_t thread, struct stand_in stand_in,
                    omp_event_handle_t *handle)
{
    /* It is untied. libomp gives a fulfilled task to any thread of the team to finish, and a tied one would
     * stay for ever with a thread that is waiting in an unrelated task. */
    struct task *task =
        __kmpc_omp_task_alloc(location, thread, TASK_DETACHABLE, sizeof *task, sizeof stand_in, release);
    *(struct stand_in *)task->shareds = stand_in;
    *handle = __kmpc_task_allow_completion_event(location, thread, task);
    libomp__kmpc_omp_task_with_deps()(location, thread, task, stand_in.dependences.count,
                                      stand_in.dependences.items, 0, NULL);
}
