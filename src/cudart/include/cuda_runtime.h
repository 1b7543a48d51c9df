/* All of CUDA that needs no header of its own. CUDA source gets this file before its first line. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#ifdef __CUDA__
#include "heddle/device.h"
#endif

#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "heddle/overloads.h"
#include "heddle/textures.h"
#endif

#endif
