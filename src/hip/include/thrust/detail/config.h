// Each of Thrust's headers starts with this one, and counts on what nvcc includes by itself.
#include <hip/hip_runtime.h>

#include_next <thrust/detail/config.h>
