/* OpenMP's device memory routines (version 5.2, section 18.8), and LLVM's allocation routines. */
#include <omp.h>
#include <string.h>

#include "base/bounds.h"
#include "openmp/allocation.h"
#include "openmp/deferred.h"
#include "openmp/devices.h"

enum { SUCCESS = 0, FAILURE = -1 };

enum { RECTANGLE_RANK_LIMIT = 15, FILL_PIECE_BYTES = 64 << 10 };

HEDDLE_EXPORT void *omp_target_alloc(size_t bytes, int number)
{
    const struct device *device = device_of_routine(__func__, number);
    if (bytes == 0)
        return NULL;
    struct heddle_error error;
    return device ? heddle_memory_allocate(device->runtime, bytes, &error) : malloc(bytes);
}

HEDDLE_EXPORT void omp_target_free(void *memory, int number)
{
    const struct device *device = device_of_routine(__func__, number);
    if (!device)
        free(memory);
    else if (memory)
        heddle_memory_release(device->runtime, memory);
}

static void *allocate_common(const char *routine, enum heddle_memory_kind kind, size_t bytes, int number)
{
    const struct device *device = device_of_routine(routine, number);
    if (bytes == 0)
        return NULL;
    struct heddle_error error;
    return device ? heddle_memory_allocate_common(device->runtime, kind, bytes, &error) : malloc(bytes);
}

/* libomp looks these up too, for its llvm_omp_target_ allocators. */
HEDDLE_EXPORT void *llvm_omp_target_alloc_device(size_t bytes, int number)
{
    return omp_target_alloc(bytes, number);
}

HEDDLE_EXPORT void *llvm_omp_target_alloc_host(size_t bytes, int number)
{
    return allocate_common(__func__, HEDDLE_MEMORY_PINNED, bytes, number);
}

HEDDLE_EXPORT void *llvm_omp_target_alloc_shared(size_t bytes, int number)
{
    return allocate_common(__func__, HEDDLE_MEMORY_MANAGED, bytes, number);
}

#define RELEASE_OF_KIND(kind)                                                \
    HEDDLE_EXPORT void llvm_omp_target_free_##kind(void *memory, int number) \
    {                                                                        \
        omp_target_free(memory, number);                                     \
    }

RELEASE_OF_KIND(device)
RELEASE_OF_KIND(host)
RELEASE_OF_KIND(shared)

/* The two ends of a copy. A null device is the host. */
struct route {
    const struct device *to;
    const struct device *from;
};

static struct route route_of(const char *routine, int to, int from)
{
    return (struct route){device_of_routine(routine, to), device_of_routine(routine, from)};
}

static void copy(struct route route, char *destination, const char *source, size_t bytes)
{
    struct heddle_error error;
    if (route.to && route.from) {
        if (!heddle_memory_copy(route.to->runtime, destination, source, bytes, &error))
            heddle_die("%s", error.message);
    } else if (route.to)
        transfer(route.to->runtime, TO_DEVICE, destination, (char *)source, bytes);
    else if (route.from)
        transfer(route.from->runtime, TO_HOST, (char *)source, destination, bytes);
    else if (bytes > 0)
        memmove(destination, source, bytes);
}

HEDDLE_EXPORT int omp_target_memcpy(void *destination, const void *source, size_t bytes,
                                    size_t destination_offset, size_t source_offset, int to, int from)
{
    struct route route = route_of(__func__, to, from);
    if (bytes == 0)
        return SUCCESS;
    if (!destination || !source)
        return FAILURE;
    copy(route, (char *)destination + destination_offset, (const char *)source + source_offset, bytes);
    return SUCCESS;
}

/* A rectangular copy that holds all it needs, so that a task can keep it. */
struct rectangle {
    struct route route;
    char *destination; /* both at the first element */
    const char *source;
    int rank;
    struct {
        size_t count;
        size_t destination_stride;
        size_t source_stride;
    } axes[RECTANGLE_RANK_LIMIT];
};

static void copy_rectangle(const struct rectangle *rectangle, int depth, char *destination,
                           const char *source)
{
    size_t count = rectangle->axes[depth].count;
    if (depth + 1 == rectangle->rank) {
        copy(rectangle->route, destination, source, count * rectangle->axes[depth].source_stride);
        return;
    }
    for (size_t i = 0; i < count; i++)
        copy_rectangle(rectangle, depth + 1, destination + i * rectangle->axes[depth].destination_stride,
                       source + i * rectangle->axes[depth].source_stride);
}

/* Takes a rectangle with its route, arrays and rank set. Returns false if the arguments make none. */
static bool measure_rectangle(struct rectangle *rectangle, size_t element_bytes, const size_t *volume,
                              const size_t *destination_offsets, const size_t *source_offsets,
                              const size_t *destination_sizes, const size_t *source_sizes)
{
    if (!rectangle->destination || !rectangle->source || rectangle->rank < 1 ||
        rectangle->rank > RECTANGLE_RANK_LIMIT || !volume || !destination_offsets || !source_offsets ||
        !destination_sizes || !source_sizes)
        return false;
    size_t destination_stride = element_bytes;
    size_t source_stride = element_bytes;
    for (int i = rectangle->rank - 1; i >= 0; i--) {
        /* The outermost size decides no address, and programs do not always give the true one. */
        if (i > 0 && (!fits_within(destination_offsets[i], volume[i], destination_sizes[i]) ||
                      !fits_within(source_offsets[i], volume[i], source_sizes[i])))
            return false;
        rectangle->axes[i].count = volume[i];
        rectangle->axes[i].destination_stride = destination_stride;
        rectangle->axes[i].source_stride = source_stride;
        rectangle->destination += destination_offsets[i] * destination_stride;
        rectangle->source += source_offsets[i] * source_stride;
        destination_stride *= destination_sizes[i];
        source_stride *= source_sizes[i];
    }
    return true;
}

HEDDLE_EXPORT int omp_target_memcpy_rect(void *destination, const void *source, size_t element_bytes,
                                         int rank, const size_t *volume, const size_t *destination_offsets,
                                         const size_t *source_offsets, const size_t *destination_sizes,
                                         const size_t *source_sizes, int to, int from)
{
    if (!destination && !source)
        return RECTANGLE_RANK_LIMIT;
    struct rectangle rectangle = {route_of(__func__, to, from), destination, source, rank, {{0}}};
    if (!measure_rectangle(&rectangle, element_bytes, volume, destination_offsets, source_offsets,
                           destination_sizes, source_sizes))
        return FAILURE;
    copy_rectangle(&rectangle, 0, rectangle.destination, rectangle.source);
    return SUCCESS;
}

HEDDLE_EXPORT void *omp_target_memset(void *memory, int value, size_t bytes, int number)
{
    struct route route = {.to = device_of_routine(__func__, number)};
    if (!memory || bytes == 0)
        return memory;
    size_t piece_bytes = bytes < FILL_PIECE_BYTES ? bytes : FILL_PIECE_BYTES;
    char *piece = memset(allocated(malloc(piece_bytes)), value, piece_bytes);
    for (size_t done = 0; done < bytes; done += piece_bytes)
        copy(route, (char *)memory + done, piece, bytes - done < piece_bytes ? bytes - done : piece_bytes);
    free(piece);
    return memory;
}

static void copy_later(const void *data)
{
    const struct rectangle *rectangle = data;
    copy_rectangle(rectangle, 0, rectangle->destination, rectangle->source);
}

HEDDLE_EXPORT int omp_target_memcpy_async(void *destination, const void *source, size_t bytes,
                                          size_t destination_offset, size_t source_offset, int to, int from,
                                          int dependence_count, omp_depend_t *dependences)
{
    struct route route = route_of(__func__, to, from);
    if (bytes > 0 && (!destination || !source))
        return FAILURE;
    struct rectangle row = {route,
                            (char *)destination + destination_offset,
                            (const char *)source + source_offset,
                            1,
                            {{bytes, 1, 1}}};
    deferred_call(copy_later, &row, sizeof row, dependence_count, dependences);
    return SUCCESS;
}

HEDDLE_EXPORT int omp_target_memcpy_rect_async(void *destination, const void *source, size_t element_bytes,
                                               int rank, const size_t *volume,
                                               const size_t *destination_offsets,
                                               const size_t *source_offsets, const size_t *destination_sizes,
                                               const size_t *source_sizes, int to, int from,
                                               int dependence_count, omp_depend_t *dependences)
{
    if (!destination && !source)
        return RECTANGLE_RANK_LIMIT;
    struct rectangle rectangle = {route_of(__func__, to, from), destination, source, rank, {{0}}};
    if (!measure_rectangle(&rectangle, element_bytes, volume, destination_offsets, source_offsets,
                           destination_sizes, source_sizes))
        return FAILURE;
    deferred_call(copy_later, &rectangle, sizeof rectangle, dependence_count, dependences);
    return SUCCESS;
}

struct fill {
    void *memory;
    size_t bytes;
    int value, number;
};

static void fill_later(const void *data)
{
    const struct fill *fill = data;
    omp_target_memset(fill->memory, fill->value, fill->bytes, fill->number);
}

HEDDLE_EXPORT void *omp_target_memset_async(void *memory, int value, size_t bytes, int number,
                                            int dependence_count, omp_depend_t *dependences)
{
    device_of_routine(__func__, number);
    struct fill fill = {memory, bytes, value, number};
    deferred_call(fill_later, &fill, sizeof fill, dependence_count, dependences);
    return memory;
}
