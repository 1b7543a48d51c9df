/* Finishes what nvptxintrin.h has begun. */
#include_next <gpuintrin.h>

#ifdef __HEDDLE_NVPTXINTRIN_H
#undef __gpu_shuffle_idx_u32
#define __gpu_shuffle_idx_u32 __heddle_from_index
#endif
