/* Transforms along one axis. KISS FFT does the work, and has doubles only for C++. */
#ifndef HEDDLE_CUDAMATH_FFT_LINES_H
#define HEDDLE_CUDAMATH_FFT_LINES_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place, along the middle axis of an array of `before` x `length` x `after` complex numbers. */
void transform_lines(double (*numbers)[2], size_t before, size_t length, size_t after, bool is_inverse);

#ifdef __cplusplus
}
#endif

#endif
