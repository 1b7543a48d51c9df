/* What makes the arguments of three-dimensional copies. */
#ifndef __DRIVER_FUNCTIONS_H__
#define __DRIVER_FUNCTIONS_H__

#include "driver_types.h"
#include "vector_functions.h"

__HEDDLE_MAKER(cudaPitchedPtr, (void *__start, size_t __pitch, size_t __width, size_t __height), __start,
               __pitch, __width, __height)
__HEDDLE_MAKER(cudaPos, (size_t __x, size_t __y, size_t __z), __x, __y, __z)
__HEDDLE_MAKER(cudaExtent, (size_t __width, size_t __height, size_t __depth), __width, __height, __depth)

#endif
