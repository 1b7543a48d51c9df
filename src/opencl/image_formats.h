#ifndef HEDDLE_OPENCL_IMAGE_FORMATS_H
#define HEDDLE_OPENCL_IMAGE_FORMATS_H

#include "abi/opencl_image.h"
#include "opencl/api.h"

static inline bool is_image_type(cl_mem_object_type type)
{
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static inline size_t texel_bytes(struct heddle_texel_format format)
{
    return (size_t)(format.last_channel + 1) << format.channel_shift;
}

cl_int read_image_format(const cl_image_format *given, cl_mem_object_type type,
                         struct heddle_texel_format *format);

#endif
