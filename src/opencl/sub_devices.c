/* Parts of the device. A part limits the workers of each launch, and has no cores of its own. */
#include <stdlib.h>
#include <string.h>

#include "opencl/platform.h"

static void destroy_sub_device(void *object)
{
    cl_device_id device = object;
    free(device->partition.list);
    release(device->parent);
}

/* What a list of properties asks for. */
struct partition {
    cl_uint count;
    size_t length; /* with its final zero */
};

static cl_int read_partition(const cl_device_partition_property *list, cl_uint workers,
                             struct partition *partition)
{
    REQUIRE(list && (*list == CL_DEVICE_PARTITION_EQUALLY || *list == CL_DEVICE_PARTITION_BY_COUNTS),
            CL_INVALID_VALUE, "the device is divided equally or by counts.");
    if (*list == CL_DEVICE_PARTITION_EQUALLY) {
        REQUIRE(list[1] > 0 && !list[2], CL_INVALID_VALUE, "an equal partition takes one positive number.");
        REQUIRE(list[1] != workers, CL_DEVICE_PARTITION_FAILED, "one part would be the whole.");
        REQUIRE(list[1] < workers, CL_INVALID_DEVICE_PARTITION_COUNT, "the device has only %u compute units.",
                workers);
        *partition = (struct partition){(cl_uint)(workers / list[1]), 3};
        return CL_SUCCESS;
    }
    cl_uint count = 0;
    for (cl_uint left = workers; list[count + 1]; left -= (cl_uint)list[++count])
        REQUIRE(list[count + 1] > 0 && list[count + 1] <= left, CL_INVALID_DEVICE_PARTITION_COUNT,
                "the counts are not positive, or make more than %u.", workers);
    REQUIRE(count > 0, CL_INVALID_DEVICE_PARTITION_COUNT, "there are no counts.");
    *partition = (struct partition){count, count + 3};
    return CL_SUCCESS;
}

static cl_device_id create_part(cl_device_id parent, const cl_device_partition_property *list, size_t length,
                                cl_uint index)
{
    cl_device_id part = object_create(KIND_SUB_DEVICE, sizeof *part, destroy_sub_device);
    if (!part)
        return NULL;
    part->parent = retain(parent);
    part->workers = (cl_uint)list[*list == CL_DEVICE_PARTITION_EQUALLY ? 1 : 1 + index];
    part->partition = (struct properties){calloc(length, sizeof(cl_properties)), length * sizeof *list};
    if (part->partition.list) {
        memcpy(part->partition.list, list, (length - 1) * sizeof *list);
        return part;
    }
    release(part);
    return NULL;
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *list, cl_uint room,
                          cl_device_id *parts, cl_uint *count)
{
    REQUIRE_DEVICE(device);
    REQUIRE(is_cpu() && workers_of(device) > 1, CL_INVALID_VALUE, "the device cannot be partitioned.");
    struct partition partition;
    TRY(read_partition(list, workers_of(device), &partition));
    REQUIRE(!parts || room >= partition.count, CL_INVALID_VALUE, "there are %u parts, and room for %u.",
            partition.count, room);
    for (cl_uint i = 0; parts && i < partition.count; i++) {
        parts[i] = create_part(device, list, partition.length, i);
        for (cl_uint made = 0; !parts[i] && made < i; made++)
            release(parts[made]);
        REQUIRE_MEMORY(parts[i]);
    }
    if (count)
        *count = partition.count;
    return CL_SUCCESS;
}

/* The program holds no reference to the whole device. */
cl_int clRetainDevice(cl_device_id device)
{
    REQUIRE_DEVICE(device);
    retain(device->parent ? device : NULL);
    return CL_SUCCESS;
}

cl_int clReleaseDevice(cl_device_id device)
{
    REQUIRE_DEVICE(device);
    release(device->parent ? device : NULL);
    return CL_SUCCESS;
}
