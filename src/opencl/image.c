#include "opencl/image.h"

#include <string.h>

#include "opencl/platform.h"

uint64_t slot_of_image(cl_mem image)
{
    return (uintptr_t)&image->descriptor | (uint64_t)__builtin_bit_cast(uint16_t, image->format)
                                               << HEDDLE_TAG_SHIFT;
}

static bool has_rows(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
}

static cl_int read_size(const cl_image_desc *shape, struct heddle_image *image)
{
    cl_mem_object_type type = shape->image_type;
    bool is_volume = type == CL_MEM_OBJECT_IMAGE3D;
    const size_t slices = is_volume ? shape->image_depth : shape->image_array_size;
    const size_t size[] = {shape->image_width, has_rows(type) ? shape->image_height : 1,
                           has_slices(type) ? slices : 1};
    const size_t side = is_volume ? LONGEST_VOLUME_SIDE : LONGEST_PLANE_SIDE;
    const size_t most[] = {type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? LONGEST_IMAGE_BUFFER : side, side,
                           is_volume ? side : MOST_LAYERS};
    for (int axis = 0; axis < 3; axis++) {
        REQUIRE(size[axis] > 0 && size[axis] <= most[axis], CL_INVALID_IMAGE_SIZE,
                "such an image has from 1 to %zu texels in %c, not %zu.", most[axis], "xyz"[axis],
                size[axis]);
        image->size[axis] = (int32_t)size[axis];
    }
    return CL_SUCCESS;
}

static cl_int read_pitches(size_t row_pitch, size_t slice_pitch, size_t texel, struct heddle_image *image)
{
    size_t row = (size_t)image->size[0] * texel;
    image->row_bytes = row_pitch ? row_pitch : row;
    REQUIRE(image->row_bytes >= row && image->row_bytes % texel == 0 && image->row_bytes <= largest_buffer(),
            CL_INVALID_IMAGE_DESCRIPTOR, "the row pitch %zu does not suit %d texels of %zu bytes.", row_pitch,
            image->size[0], texel);
    size_t slice = image->row_bytes * (size_t)image->size[1];
    image->slice_bytes = slice_pitch ? slice_pitch : slice;
    REQUIRE(!slice_pitch ||
                (slice_pitch >= slice && slice_pitch % texel == 0 && slice_pitch <= largest_buffer()),
            CL_INVALID_IMAGE_DESCRIPTOR, "the slice pitch %zu does not suit a slice of %zu bytes.",
            slice_pitch, slice);
    return CL_SUCCESS;
}

static size_t bytes_of(const struct heddle_image *image)
{
    return image->slice_bytes * (size_t)image->size[2];
}

/* The host's copy may have other pitches than the image gets. */
static cl_int create_own(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                         char *host, size_t texel, struct heddle_image *layout, cl_mem *result)
{
    const struct heddle_image given = *layout;
    bool copies = flags & CL_MEM_COPY_HOST_PTR;
    if (copies)
        TRY(read_pitches(0, 0, texel, layout));
    REQUIRE(bytes_of(layout) <= largest_buffer(), CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "an image has at most %lu bytes, not %zu.", largest_buffer(), bytes_of(layout));
    bool has_gaps = bytes_of(&given) != bytes_of(layout);
    TRY(create_memory(context, properties, flags, bytes_of(layout), has_gaps ? NULL : host, result));
    for (size_t z = 0; has_gaps && z < (size_t)given.size[2]; z++)
        for (size_t y = 0; y < (size_t)given.size[1]; y++)
            heddle_memory_write(runtime_device(),
                                (*result)->memory + z * layout->slice_bytes + y * layout->row_bytes,
                                host + z * given.slice_bytes + y * given.row_bytes, layout->row_bytes,
                                &(struct heddle_error){0});
    return CL_SUCCESS;
}

/* A view of a buffer, or of a plane with the same channels in another order. */
static cl_int create_view(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                          const cl_image_desc *shape, struct heddle_texel_format format,
                          struct heddle_image *layout, cl_mem *result)
{
    cl_mem parent = shape->mem_object;
    bool is_plane = shape->image_type == CL_MEM_OBJECT_IMAGE2D;
    REQUIRE(is_object(parent, KIND_MEMORY) && parent->context == context &&
                (is_plane || shape->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) &&
                (parent->type == CL_MEM_OBJECT_BUFFER || (is_plane && parent->type == CL_MEM_OBJECT_IMAGE2D)),
            CL_INVALID_IMAGE_DESCRIPTOR, "such an image cannot be made from %p.", (void *)parent);
    TRY(inherit_flags(parent->flags, &flags));
    if (parent->type != CL_MEM_OBJECT_BUFFER) {
        const struct heddle_image *other = &parent->descriptor.image;
        format.sources = parent->format.sources;
        REQUIRE(memcmp(&format, &parent->format, sizeof format) == 0 &&
                    memcmp(layout->size, other->size, sizeof other->size) == 0,
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                "an image differs from its parent only in the order of its channels.");
        *layout = *other;
    }
    REQUIRE(bytes_of(layout) <= parent->bytes, CL_INVALID_IMAGE_DESCRIPTOR,
            "the image has %zu bytes, and its buffer only %zu.", bytes_of(layout), parent->bytes);
    TRY(create_child(parent, flags, 0, bytes_of(layout), result));
    cl_int status = copy_properties(&(*result)->properties, properties);
    if (status != CL_SUCCESS)
        release(*result);
    return status;
}

static cl_int create_image(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                           const cl_image_format *given, const cl_image_desc *shape, void *host,
                           cl_mem *result)
{
    REQUIRE_CONTEXT(context);
    REQUIRE_CPU("images");
    TRY(check_source(properties, flags, host));
    REQUIRE(shape && is_image_type(shape->image_type) && !shape->num_mip_levels && !shape->num_samples,
            CL_INVALID_IMAGE_DESCRIPTOR,
            "the descriptor is null, names no type of image, or asks for mipmaps or samples.");
    struct heddle_texel_format format;
    struct heddle_image layout = {0};
    TRY(read_image_format(given, shape->image_type, &format));
    TRY(read_size(shape, &layout));
    bool is_view = shape->mem_object || shape->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    size_t slice_pitch = has_slices(shape->image_type) ? shape->image_slice_pitch : 0;
    REQUIRE(host || is_view || !(shape->image_row_pitch || slice_pitch), CL_INVALID_IMAGE_DESCRIPTOR,
            "pitches need a host pointer or a buffer.");
    TRY(read_pitches(shape->image_row_pitch, slice_pitch, texel_bytes(format), &layout));
    TRY(is_view ? create_view(context, properties, flags, shape, format, &layout, result)
                : create_own(context, properties, flags, host, texel_bytes(format), &layout, result));
    cl_mem image = *result;
    layout.texels = image->memory;
    image->type = shape->image_type;
    image->format = format;
    image->descriptor =
        (struct heddle_opencl_image){layout, given->image_channel_order, given->image_channel_data_type};
    return CL_SUCCESS;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *shape, void *host, cl_int *status_place)
{
    cl_mem image = NULL;
    cl_int status = create_image(context, properties, flags, format, shape, host, &image);
    return deliver(image, status, status_place);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *host, cl_int *status_place)
{
    return clCreateImageWithProperties(context, NULL, flags, format, shape, host, status_place);
}

/* The older calls have no descriptor to blame. */
static cl_mem create_without_descriptor(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                        cl_image_desc shape, void *host, cl_int *status_place)
{
    cl_mem image = NULL;
    cl_int status = create_image(context, NULL, flags, format, &shape, host, &image);
    return deliver(image, status == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : status,
                   status_place);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t row_pitch, void *host, cl_int *status_place)
{
    return create_without_descriptor(
        context, flags, format,
        (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch}, host,
        status_place);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                       size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void *host,
                       cl_int *status_place)
{
    return create_without_descriptor(context, flags, format,
                                     (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, width, height, depth,
                                                     .image_row_pitch = row_pitch,
                                                     .image_slice_pitch = slice_pitch},
                                     host, status_place);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t room, void *value, size_t *bytes)
{
    REQUIRE_IMAGE(image);
    const struct heddle_image *layout = &image->descriptor.image;
    const cl_image_format format = {(cl_channel_order)image->descriptor.channel_order,
                                    (cl_channel_type)image->descriptor.channel_type};
    bool is_volume = image->type == CL_MEM_OBJECT_IMAGE3D;
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_IMAGE_FORMAT:
        return answer(question, &format, sizeof format);
    case CL_IMAGE_ELEMENT_SIZE:
        return ANSWER(question, size_t, texel_bytes(image->format));
    case CL_IMAGE_ROW_PITCH:
        return ANSWER(question, size_t, layout->row_bytes);
    case CL_IMAGE_SLICE_PITCH:
        return ANSWER(question, size_t, has_slices(image->type) ? layout->slice_bytes : 0);
    case CL_IMAGE_WIDTH:
        return ANSWER(question, size_t, layout->size[0]);
    case CL_IMAGE_HEIGHT:
        return ANSWER(question, size_t, has_rows(image->type) ? layout->size[1] : 0);
    case CL_IMAGE_DEPTH:
        return ANSWER(question, size_t, is_volume ? layout->size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return ANSWER(question, size_t, has_slices(image->type) && !is_volume ? layout->size[2] : 0);
    case CL_IMAGE_BUFFER:
        return ANSWER(question, cl_mem, image->parent);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return ANSWER(question, cl_uint, 0);
    default:
        return refuse_question(name);
    }
}

cl_int place_in_image(cl_command_queue queue, cl_mem image, unsigned host_access, const size_t *origin,
                      const size_t *region, struct box *box)
{
    REQUIRE_IMAGE(image);
    TRY(check_access(queue, image, host_access));
    REQUIRE(origin && region, CL_INVALID_VALUE, "the origin or the region is null.");
    const struct heddle_image *layout = &image->descriptor.image;
    bool is_lines = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const int32_t size[] = {layout->size[0], layout->size[is_lines ? 2 : 1], layout->size[is_lines ? 1 : 2]};
    for (int axis = 0; axis < 3; axis++)
        REQUIRE(region[axis] > 0 && fits_within(origin[axis], region[axis], (uint64_t)size[axis]),
                CL_INVALID_VALUE, "%zu texels from %zu on are no part of the image's %d in %c.", region[axis],
                origin[axis], size[axis], "xyz"[axis]);
    *box = (struct box){NULL, is_lines ? layout->slice_bytes : layout->row_bytes, layout->slice_bytes, image,
                        false};
    box->start = image->memory + origin[0] * texel_bytes(image->format) + origin[1] * box->row_pitch +
                 origin[2] * box->slice_pitch;
    return CL_SUCCESS;
}
