#include "openmp/devices.h"

#include <inttypes.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "abi/repairs.h"
#include "base/location.h"
#include "openmp/allocation.h"
#include "openmp/ending.h"
#include "openmp/report.h"
#include "runtime/checking.h"

/* libomp's reading of OMP_TARGET_OFFLOAD. */
int __kmpc_get_target_offload(void);
enum { OFFLOAD_DISABLED = 0 };

enum { INITIAL_DEVICE_ALIAS = -1 }; /* omp_initial_device */

static pthread_once_t started = PTHREAD_ONCE_INIT;
static struct device *devices; /* these two never change once `started` has run */
static int count;
static atomic_bool has_tables; /* for those who must not start the runtime */

static atomic_bool shares_host_memory;

void devices_require_unified_memory(void)
{
    atomic_store_explicit(&shares_host_memory, true, memory_order_relaxed);
    heddle_check_front_end(HEDDLE_LANGUAGE_OPENMP, true);
}

bool devices_share_host_memory(void)
{
    return atomic_load_explicit(&shares_host_memory, memory_order_relaxed);
}

/* A fork waits until no other thread is changing what the child inherits. */
static void lock_tables(void)
{
    for (struct device *device = devices; device < devices + count; device++) {
        pthread_mutex_lock(&device->table.lock);
        while (device->table.transfer_count > 0)
            pthread_cond_wait(&device->table.transfer_done, &device->table.lock);
    }
}

static void unlock_tables(bool is_child)
{
    for (struct device *device = devices; device < devices + count; device++) {
        if (is_child) /* it still counts the parent's waiting threads */
            pthread_cond_init(&device->table.transfer_done, NULL);
        pthread_mutex_unlock(&device->table.lock);
    }
}

static void start(void)
{
    if (__kmpc_get_target_offload() == OFFLOAD_DISABLED)
        return;
    struct heddle_error error;
    if (!heddle_runtime_start(&error))
        heddle_die("%s", error.message);
    heddle_check_front_end(HEDDLE_LANGUAGE_OPENMP, devices_share_host_memory());
    count = heddle_device_count();
    devices = allocate_zeroed((size_t)count, sizeof *devices);
    for (int number = 0; number < count; number++) {
        devices[number].number = number;
        devices[number].runtime = heddle_device_at(number);
        table_initialize(&devices[number].table, devices[number].runtime);
    }
    atomic_store_explicit(&has_tables, true, memory_order_release);
    static const struct fork_handler handler = {lock_tables, unlock_tables};
    heddle_watch_forks(FORK_OPENMP_TABLES, &handler);
}

int device_count(void)
{
    /* As libomp starts, it asks for the initial device if there is a tool. That must not happen inside
     * `start`. */
    if (!atomic_load_explicit(&has_tables, memory_order_acquire))
        __kmpc_get_target_offload();
    pthread_once(&started, start);
    return count;
}

static bool is_valid(int64_t number)
{
    return number >= INITIAL_DEVICE_ALIAS && number <= count;
}

static struct device *device_at(int64_t number)
{
    return number == count || number == INITIAL_DEVICE_ALIAS ? NULL : &devices[number];
}

static _Noreturn void refuse(const char *who, int64_t number, const char *advice)
{
    heddle_die("%s asks for device %" PRId64
               ", but there %s %d device%s, numbered from 0, and the host is %d. %s",
               who, number, count == 1 ? "is" : "are", count, count == 1 ? "" : "s", count, advice);
}

struct device *device_of_directive(const struct source_location *location, int64_t number)
{
    if (device_count() == 0)
        return NULL;
    bool is_default = number == DEVICE_NOT_GIVEN;
    if (is_default)
        number = ask_libomp(omp_get_default_device);
    else if (number > HEDDLE_DEVICE_CLAUSE / 2)
        number -= HEDDLE_DEVICE_CLAUSE;
    if (!is_valid(number))
        refuse(describe_directive(location).text, number,
               is_default ? "Change OMP_DEFAULT_DEVICE or the call of omp_set_default_device."
                          : "Change its device clause.");
    return device_at(number);
}

struct device *device_of_routine(const char *routine, int number)
{
    device_count();
    if (!is_valid(number))
        refuse(routine, number, "Pass one of these numbers.");
    return device_at(number);
}

void devices_forget_names_in(const void *address)
{
    struct loaded_range file = find_loaded_range(address);
    if (!atomic_load_explicit(&has_tables, memory_order_acquire) || !file.start)
        return;
    for (struct device *device = devices; device < devices + count; device++) {
        pthread_mutex_lock(&device->table.lock);
        table_forget_names(&device->table, file.start, file.end);
        pthread_mutex_unlock(&device->table.lock);
    }
}

/* libomp looks this one up to answer for its own copies of the three routines below. */
HEDDLE_EXPORT int __tgt_get_num_devices(void)
{
    return device_count();
}

HEDDLE_EXPORT int omp_get_num_devices(void)
{
    return device_count();
}

HEDDLE_EXPORT int omp_get_initial_device(void)
{
    return device_count();
}

HEDDLE_EXPORT int omp_get_device_num(void)
{
    return device_count();
}
