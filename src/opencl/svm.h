/* What Intel's unified shared memory has in common with shared virtual memory. */
#ifndef HEDDLE_OPENCL_SVM_H
#define HEDDLE_OPENCL_SVM_H

#include "opencl/submission.h"

cl_int copy_shared(struct submission submission, void *to, const void *from, size_t bytes);
cl_int fill_shared(struct submission submission, void *start, const void *pattern, size_t pattern_bytes,
                   size_t bytes);
/* For a command that has nothing to do on a CPU. */
cl_int mention_shared(struct submission submission, const void *start, size_t bytes);

extern const struct named_function unified_memory_functions[];

#endif
