/* Operations on the kernel's whole warp, which on the CPU may have 64 lanes. NVIDIA's intrinsics then see
 * each half as a warp. These are in cpu/ and nvidia/, and the headers of CUDA, HIP and <gpuintrin.h> call
 * them too. */
#ifndef HEDDLE_DEVICE_WARP_H
#define HEDDLE_DEVICE_WARP_H

#include "device/compiler_support.h"

CONSTANT uint32_t __heddle_warp_lane(void);
uint64_t __heddle_warp_active(void);
/* These wait for the lanes in the mask. */
uint64_t __heddle_warp_ballot(uint64_t lanes, uint32_t vote);
/* The source is taken modulo the warp's size. */
uint32_t __heddle_warp_shuffle(uint64_t lanes, uint32_t value, uint32_t source);
uint64_t __heddle_warp_match(uint64_t lanes, uint32_t value);

#endif
