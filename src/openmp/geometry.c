#include "openmp/geometry.h"

#include <inttypes.h>
#include <omp.h>
#include <sys/param.h>

#include "openmp/ending.h"

enum {
    DEFAULT_BLOCK_THREADS = 128,
    /* Enough teams to even out the workers' loads, and few enough that starting one costs nothing. */
    LOOP_TEAMS_PER_WORKER = 8,
    TEAMS_PER_WORKER = 4,
    /* The checker runs a thread to its end before its neighbour, which needs the same cache lines. With this
     * many iterations they are still there, and starting a thread costs little beside them. */
    MOST_CHECKED_ITERATIONS = 32,
    /* A GPU's worker is a multiprocessor, which hides latency only with this many threads or blocks at once.
     */
    MULTIPROCESSOR_THREADS = 2048,
    MULTIPROCESSOR_BLOCKS = 32,
    NO_TEAMS_CONSTRUCT = -1,
};

static uint32_t positive(const struct heddle_kernel_info *kernel, const char *clause, int32_t value)
{
    if (value < 1)
        heddle_die("kernel at %s has %" PRId32 " in its %s clause. Give it a value from 1 to %" PRId32 ".",
                   kernel->location, value, clause, INT32_MAX);
    return (uint32_t)value;
}

static void take_shape(uint32_t shape[3], const struct heddle_kernel_info *kernel, const char *clause,
                       const int32_t request[3])
{
    for (int axis = 0; axis < 3; axis++)
        shape[axis] = axis > 0 && request[axis] == 0 ? 1 : positive(kernel, clause, request[axis]);
}

static uint32_t team_size(const struct heddle_kernel_info *kernel, const struct heddle_device_info *device,
                          const struct kernel_arguments *request)
{
    uint32_t threads = kernel->max_threads ? kernel->max_threads : DEFAULT_BLOCK_THREADS;
    if (request->threads[0] != 0) {
        threads = positive(kernel, "thread_limit or num_threads", request->threads[0]);
    } else {
        int limit = ask_libomp(omp_get_teams_thread_limit);
        threads = limit > 0 ? (uint32_t)limit : threads;
    }
    return kernel->mode == HEDDLE_KERNEL_SERIAL ? 1 : MIN(threads, device->max_block_threads);
}

static uint64_t most_loop_teams(const struct heddle_device_info *device, uint32_t threads)
{
    if (device->kind == HEDDLE_DEVICE_CPU)
        return (uint64_t)LOOP_TEAMS_PER_WORKER * device->workers;
    return (uint64_t)MIN(MULTIPROCESSOR_THREADS / threads, MULTIPROCESSOR_BLOCKS) * device->workers;
}

static uint32_t team_count(const struct heddle_kernel_info *kernel, const struct heddle_device_info *device,
                           const struct kernel_arguments *request, uint32_t threads, int wanted)
{
    if (request->teams[0] == NO_TEAMS_CONSTRUCT)
        return 1;
    if (request->teams[0] != 0)
        return positive(kernel, "num_teams", request->teams[0]);
    if (wanted > 0)
        return (uint32_t)wanted;
    if (request->trip_count == 0)
        return TEAMS_PER_WORKER * device->workers;
    uint64_t useful = request->trip_count;
    uint64_t most = most_loop_teams(device, threads);
    if (kernel->mode == HEDDLE_KERNEL_SPMD) {
        useful = (useful - 1) / threads + 1;
        if (device->checks)
            most = MIN(MAX(most, useful / MOST_CHECKED_ITERATIONS), device->max_grid[0]);
    }
    return (uint32_t)MIN(useful, most);
}

void geometry_choose(struct heddle_launch *launch, const struct heddle_kernel_info *kernel,
                     const struct heddle_device_info *device, const struct kernel_arguments *request)
{
    int wanted_teams = ask_libomp(omp_get_max_teams);
    *launch = (struct heddle_launch){
        .grid = {1, 1, 1},
        .block = {1, 1, 1},
        .dynamic_shared_bytes = request->dynamic_shared_bytes,
        .teams_limit = (uint32_t)wanted_teams,
    };
    if (kernel->mode == HEDDLE_KERNEL_BARE) {
        take_shape(launch->grid, kernel, "num_teams", request->teams);
        take_shape(launch->block, kernel, "thread_limit", request->threads);
    } else {
        launch->block[0] = team_size(kernel, device, request);
        launch->grid[0] = team_count(kernel, device, request, launch->block[0], wanted_teams);
    }
}
