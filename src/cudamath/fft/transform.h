/* One execution of a plan. It goes through a dense array of complex doubles, whatever its types and layouts.
 */
#ifndef HEDDLE_CUDAMATH_FFT_TRANSFORM_H
#define HEDDLE_CUDAMATH_FFT_TRANSFORM_H

#include "cudart/library_calls.h"

/* A plan of a lower rank has sizes of 1 in front. */
enum { RANK = 3 };

/* The steps count elements. */
struct array {
    char *start;
    size_t element_bytes;
    bool is_real;
    size_t row_length; /* that it holds: half of a real transform's results follow from the others */
    size_t steps[RANK], distance;
};

struct transform {
    size_t sizes[RANK], batch;
    struct array in, out;
    bool is_inverse;
};

/* False if it does not fit a size_t. */
bool span_of(const struct transform *transform, const struct array *array, size_t *bytes);
heddle_library_function run_transform;

#endif
