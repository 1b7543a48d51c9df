/* The little of SPIR-V that the driver reads itself. */
#ifndef HEDDLE_OPENCL_SPIRV_H
#define HEDDLE_OPENCL_SPIRV_H

#include "opencl/api.h"

/* Copies a module that is whole, into memory from malloc, with its words in the host's order. */
cl_int spirv_read(const void *module, size_t bytes, uint32_t **words);

/* Changes the default values of all constants with this id. */
cl_int spirv_specialize(uint32_t *words, size_t count, cl_uint id, size_t bytes, const void *value);

#endif
