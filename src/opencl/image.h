/* Images, whose texels lie row by row as a buffer's bytes do. In the descriptor, layers count as the depth.
 */
#ifndef HEDDLE_OPENCL_IMAGE_H
#define HEDDLE_OPENCL_IMAGE_H

#include "opencl/boxes.h"
#include "opencl/buffer.h"
#include "opencl/image_formats.h"

static inline bool has_slices(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
}

/* What a kernel gets for it. */
uint64_t slot_of_image(cl_mem image);

/* Checks a command's image, origin and region. The rows of the box are the layers of an array of lines. */
cl_int place_in_image(cl_command_queue queue, cl_mem image, unsigned host_access, const size_t *origin,
                      const size_t *region, struct box *box);

#endif
