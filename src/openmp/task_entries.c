/* libomp's entry points for generating tasks and for waiting, which pass through here on their way. Its
 * entry points for GCC's code call these too. */
#include "base/error.h"
#include "openmp/deferred.h"
#include "openmp/siblings.h"

FROM_LIBOMP(__kmpc_omp_task)
FROM_LIBOMP(__kmpc_omp_wait_deps)
FROM_LIBOMP(__kmpc_omp_taskwait_deps_51)
FROM_LIBOMP(__kmpc_taskgroup)
FROM_LIBOMP(__kmpc_end_taskgroup)

HEDDLE_EXPORT int32_t __kmpc_omp_task(const struct source_location *location, int32_t thread,
                                      struct task *task)
{
    if (!deferred_owns(task))
        return libomp__kmpc_omp_task()(location, thread, task);
    deferred_submit(task, (struct dependence_list){0});
    return 0;
}

HEDDLE_EXPORT int32_t __kmpc_omp_task_with_deps(const struct source_location *location, int32_t thread,
                                                struct task *task, int32_t count,
                                                struct dependence *dependences, int32_t second_count,
                                                struct dependence *second)
{
    (void)second_count, (void)second;
    return deferred_submit_any(location, thread, task, (struct dependence_list){count, dependences});
}

HEDDLE_EXPORT void __kmpc_omp_wait_deps(const struct source_location *location, int32_t thread, int32_t count,
                                        struct dependence *dependences, int32_t second_count,
                                        struct dependence *second)
{
    siblings_await_predecessors(thread, (struct dependence_list){count, dependences});
    libomp__kmpc_omp_wait_deps()(location, thread, count, dependences, second_count, second);
}

HEDDLE_EXPORT void __kmpc_omp_taskwait_deps_51(const struct source_location *location, int32_t thread,
                                               int32_t count, struct dependence *dependences,
                                               int32_t second_count, struct dependence *second,
                                               int32_t nowait)
{
    siblings_await_predecessors(thread, (struct dependence_list){count, dependences});
    libomp__kmpc_omp_taskwait_deps_51()(location, thread, count, dependences, second_count, second, nowait);
}

HEDDLE_EXPORT int32_t __kmpc_omp_taskwait(const struct source_location *location, int32_t thread)
{
    return deferred_taskwait(location, thread);
}

HEDDLE_EXPORT void __kmpc_taskgroup(const struct source_location *location, int32_t thread)
{
    siblings_begin_group(thread);
    libomp__kmpc_taskgroup()(location, thread);
}

HEDDLE_EXPORT void __kmpc_end_taskgroup(const struct source_location *location, int32_t thread)
{
    siblings_await_group(thread);
    libomp__kmpc_end_taskgroup()(location, thread);
}
