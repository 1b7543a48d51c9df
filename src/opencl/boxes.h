/* The work of copying and filling memory of any kind. A plain range is a box of one row. */
#ifndef HEDDLE_OPENCL_BOXES_H
#define HEDDLE_OPENCL_BOXES_H

#include "opencl/submission.h"

#define TRIPLE(x, y, z) ((const size_t[]){x, y, z})

struct box {
    char *start;
    size_t row_pitch, slice_pitch;
    cl_mem owner; /* or null */
    bool is_host; /* it is not the runtime's memory */
};

/* Here a region's width is in bytes. */
bool boxes_overlap(const struct box *a, const struct box *b, const size_t region[3]);
cl_int submit_copy(const struct submission *submission, struct box to, struct box from,
                   const size_t region[3]);

/* Of a range that starts at this offset or address. */
cl_int check_pattern(const void *pattern, size_t pattern_bytes, size_t start, size_t bytes);
cl_int submit_fill(const struct submission *submission, struct box box, const size_t region[3],
                   const void *pattern, size_t pattern_bytes);

#endif
