/* The host's view of a buffer, and the commands that map, unmap and migrate it. */
#ifndef HEDDLE_OPENCL_MAPPING_H
#define HEDDLE_OPENCL_MAPPING_H

#include "opencl/buffer.h"

/* A sub-buffer is seen through its parent's view. Null if the host has no memory for one. */
char *view_of(cl_mem buffer);

cl_uint count_mappings(cl_mem buffer);
/* For a buffer that is being destroyed. */
void forget_mappings(cl_mem buffer);

#endif
