/* Room in the frame, which is a block's private memory. Regions never run inside one another, so each lays
 * out the same stretch for itself. */
#ifndef HEDDLE_COMPILER_SIMD_FRAME_H
#define HEDDLE_COMPILER_SIMD_FRAME_H

#include <stdint.h>
#include <sys/param.h>

struct frame {
    uint64_t bytes;
};

/* Returns the offset. */
static inline uint64_t frame_reserve(struct frame *frame, uint64_t bytes, uint64_t alignment)
{
    uint64_t offset = roundup(frame->bytes, alignment);
    frame->bytes = offset + bytes;
    return offset;
}

#endif
