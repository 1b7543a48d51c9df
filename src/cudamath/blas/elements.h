/* The types of the numbers in vectors and matrices. */
#ifndef HEDDLE_CUDAMATH_BLAS_ELEMENTS_H
#define HEDDLE_CUDAMATH_BLAS_ELEMENTS_H

#include <stdbool.h>
#include <stddef.h>

#include "cudart/include/library_types.h"

/* The first gives 0 for a type that cuBLAS lacks. */
size_t bytes_of(cudaDataType type);
bool is_complex(cudaDataType type);
cudaDataType real_part_of(cudaDataType type);
void convert_elements(void *to, cudaDataType to_type, const void *from, cudaDataType from_type, size_t count);
bool is_zero(const void *element, cudaDataType type);
__attribute__((returns_nonnull)) void *zeroed_elements(size_t count, cudaDataType type);

#endif
