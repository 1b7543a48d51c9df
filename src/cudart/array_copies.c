/* The copies to and from arrays that count bytes, as ordinary ones. */
#include "cudart/arrays.h"

static cudaError_t find_corner(cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height,
                               char **corner)
{
    TRY(require_array(array));
    REQUIRE(fits_within(x, width, array->image.row_bytes) &&
                fits_within(y, height, (size_t)array->image.size[1]),
            cudaErrorInvalidValue, "the rectangle reaches outside the array.");
    *corner = array->image.texels + y * array->image.row_bytes + x;
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind)
{
    char *corner;
    TRY(find_corner(to, x, y, width, height, &corner));
    return cudaMemcpy2D(corner, to->image.row_bytes, from, pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                     size_t width, size_t height, enum cudaMemcpyKind kind,
                                     cudaStream_t stream)
{
    char *corner;
    TRY(find_corner(to, x, y, width, height, &corner));
    return cudaMemcpy2DAsync(corner, to->image.row_bytes, from, pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                  size_t width, size_t height, enum cudaMemcpyKind kind)
{
    char *corner;
    TRY(find_corner(from, x, y, width, height, &corner));
    return cudaMemcpy2D(to, pitch, corner, from->image.row_bytes, width, height, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                       size_t width, size_t height, enum cudaMemcpyKind kind,
                                       cudaStream_t stream)
{
    char *corner;
    TRY(find_corner(from, x, y, width, height, &corner));
    return cudaMemcpy2DAsync(to, pitch, corner, from->image.row_bytes, width, height, kind, stream);
}

/* These two run on from one row into the next. */
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              enum cudaMemcpyKind kind)
{
    char *corner;
    TRY(find_corner(to, x, y, 1, 1, &corner));
    return cudaMemcpy(corner, from, bytes, kind);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                enum cudaMemcpyKind kind)
{
    char *corner;
    TRY(find_corner(from, x, y, 1, 1, &corner));
    return cudaMemcpy(to, corner, bytes, kind);
}
