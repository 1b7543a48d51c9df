#ifndef HEDDLE_OPENCL_COMMAND_BUFFER_H
#define HEDDLE_OPENCL_COMMAND_BUFFER_H

#include "opencl/api.h"

extern const struct named_function command_buffer_functions[];

#endif
