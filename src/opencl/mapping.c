/* The commands that map, unmap and migrate a buffer or an image. */
#include <stdlib.h>
#include <utlist.h>

#include "opencl/image.h"
#include "opencl/platform.h"

/* A copy between a GPU's memory and the host's view of it. */
struct refresh {
    struct work work;
    void *buffer;
    struct mapping region;
};

/* For a command with nothing to do, which still has to keep its buffers. */
static cl_int submit_holding(const struct submission *submission, const cl_mem *buffers, size_t count)
{
    struct work *work = malloc(sizeof *work + count * sizeof(void *));
    REQUIRE_MEMORY(work);
    *work = (struct work){.objects = (void **)(work + 1), .object_count = count};
    for (size_t i = 0; i < count; i++)
        work->objects[i] = buffers[i];
    return submit(submission, work);
}

static bool run_refresh(struct work *work, bool to_host, struct heddle_error *error)
{
    const struct refresh *refresh = (struct refresh *)work;
    const struct mapping *region = &refresh->region;
    char *memory = ((cl_mem)refresh->buffer)->memory + region->origin[0];
    return to_host ? heddle_memory_read(runtime_device(), region->pointer, memory, region->region[0], error)
                   : heddle_memory_write(runtime_device(), memory, region->pointer, region->region[0], error);
}

static bool refresh_view(struct work *work, struct heddle_error *error)
{
    return run_refresh(work, true, error);
}

static bool refresh_memory(struct work *work, struct heddle_error *error)
{
    return run_refresh(work, false, error);
}

/* `run` is null if there is nothing to copy, as on a CPU there never is. */
static cl_int submit_refresh(const struct submission *submission, cl_mem buffer, struct mapping region,
                             bool (*run)(struct work *, struct heddle_error *))
{
    struct refresh *refresh = malloc(sizeof *refresh);
    REQUIRE_MEMORY(refresh);
    *refresh = (struct refresh){
        {device_limits()->is_host_addressable ? NULL : run, &refresh->buffer, .object_count = 1},
        buffer,
        region};
    return submit(submission, &refresh->work);
}

enum { WRITING = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION };

static bool clash(const struct mapping *a, const struct mapping *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->origin[axis] >= b->origin[axis] + b->region[axis] ||
            b->origin[axis] >= a->origin[axis] + a->region[axis])
            return false;
    return a->flags & WRITING && b->flags & WRITING;
}

/* Null if the buffer has none there. */
static struct mapping *withdraw_mapping(cl_mem buffer, const void *pointer)
{
    struct mapping *mapping;
    pthread_mutex_lock(&driver_lock);
    LL_SEARCH_SCALAR(buffer->mappings, mapping, pointer, pointer);
    if (mapping)
        LL_DELETE(buffer->mappings, mapping);
    pthread_mutex_unlock(&driver_lock);
    return mapping;
}

static cl_int submit_mapping(const struct submission *submission, cl_mem buffer, struct mapping wanted)
{
    struct mapping *mapping = malloc(sizeof *mapping), *other;
    REQUIRE_MEMORY(mapping);
    *mapping = wanted;
    pthread_mutex_lock(&driver_lock);
    for (other = buffer->mappings; other && !clash(other, mapping);)
        other = other->next;
    if (!other)
        LL_PREPEND(buffer->mappings, mapping);
    pthread_mutex_unlock(&driver_lock);
    if (other)
        free(mapping);
    REQUIRE(!other, CL_INVALID_OPERATION, "a part of the region is mapped for writing already.");
    cl_int status = submit_refresh(submission, buffer, wanted,
                                   wanted.flags == CL_MAP_WRITE_INVALIDATE_REGION ? NULL : refresh_view);
    if (status != CL_SUCCESS)
        free(withdraw_mapping(buffer, wanted.pointer));
    return status;
}

static cl_int check_request(const struct submission *submission, cl_map_flags flags, unsigned *host_access)
{
    TRY(check_submission(submission));
    REQUIRE(flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(CL_MAP_READ | CL_MAP_WRITE)),
            CL_INVALID_VALUE, "0x%lx are no flags of a mapping.", flags);
    *host_access = (flags & CL_MAP_READ ? HOST_READS : 0) | (flags & WRITING ? HOST_WRITES : 0);
    return CL_SUCCESS;
}

static cl_int map(struct submission submission, cl_mem buffer, cl_map_flags flags, size_t offset,
                  size_t bytes, void **pointer)
{
    unsigned host_access;
    TRY(check_request(&submission, flags, &host_access));
    TRY(check_buffer(submission.queue, buffer, host_access));
    REQUIRE(bytes > 0, CL_INVALID_VALUE, "the region to map is empty.");
    TRY(check_span(buffer, offset, bytes));
    char *view = view_of(buffer);
    REQUIRE_MEMORY(view);
    *pointer = view + offset;
    return submit_mapping(&submission, buffer,
                          (struct mapping){*pointer, {offset, 0, 0}, {bytes, 1, 1}, flags, NULL});
}

static cl_int map_image(struct submission submission, cl_mem image, cl_map_flags flags, const size_t *origin,
                        const size_t *region, size_t *row_pitch, size_t *slice_pitch, struct box *box)
{
    unsigned host_access;
    TRY(check_request(&submission, flags, &host_access));
    TRY(place_in_image(submission.queue, image, host_access, origin, region, box));
    REQUIRE(row_pitch && (slice_pitch || !has_slices(image->type)), CL_INVALID_VALUE,
            "the place for a pitch is null.");
    *row_pitch = image->descriptor.image.row_bytes;
    if (slice_pitch)
        *slice_pitch = has_slices(image->type) ? box->slice_pitch : 0;
    return submit_mapping(
        &submission, image,
        (struct mapping){
            box->start, {origin[0], origin[1], origin[2]}, {region[0], region[1], region[2]}, flags, NULL});
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                        cl_uint wait_count, const cl_event *wait_list, cl_event *event, cl_int *status_place)
{
    struct box box = {0};
    cl_int status =
        map_image((struct submission){queue, CL_COMMAND_MAP_IMAGE, wait_count, wait_list, event, blocks},
                  image, flags, origin, region, row_pitch, slice_pitch, &box);
    return deliver(box.start, status, status_place);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t bytes, cl_uint wait_count, const cl_event *wait_list,
                         cl_event *event, cl_int *status_place)
{
    void *pointer = NULL;
    cl_int status =
        map((struct submission){queue, CL_COMMAND_MAP_BUFFER, wait_count, wait_list, event, blocks}, buffer,
            flags, offset, bytes, &pointer);
    return deliver(pointer, status, status_place);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *pointer, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_UNMAP_MEM_OBJECT, wait_count, wait_list, event, false};
    TRY(check_submission(&submission));
    TRY(check_access(queue, buffer, 0));
    struct mapping *mapping = withdraw_mapping(buffer, pointer);
    REQUIRE(mapping, CL_INVALID_VALUE, "%p is no mapping of this buffer.", pointer);
    struct mapping region = *mapping;
    free(mapping);
    return submit_refresh(&submission, buffer, region, region.flags != CL_MAP_READ ? refresh_memory : NULL);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers,
                                  cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
                                  cl_event *event)
{
    struct submission submission = {queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, wait_count, wait_list, event,
                                    false};
    TRY(check_submission(&submission));
    REQUIRE(count > 0 && buffers, CL_INVALID_VALUE, "there are no buffers to migrate.");
    for (cl_uint i = 0; i < count; i++)
        TRY(check_access(queue, buffers[i], 0));
    REQUIRE(!(flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)),
            CL_INVALID_VALUE, "0x%lx are no flags of a migration.", flags);
    return submit_holding(&submission, buffers, count);
}
