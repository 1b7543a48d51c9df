/* Thrust includes this, and uses nothing of it. The runtime's cudaOccupancy functions are in cuda_runtime.h.
 */
#ifndef __CUDA_OCCUPANCY_H__
#define __CUDA_OCCUPANCY_H__

#include "cuda_runtime.h"

#endif
