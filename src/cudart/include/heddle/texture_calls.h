/* Arrays, textures and surfaces. cuda_runtime_api.h includes this among its functions. */
#ifndef __HEDDLE_TEXTURE_CALLS_H
#define __HEDDLE_TEXTURE_CALLS_H

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind);
cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format, size_t width,
                            size_t height __HEDDLE_OR(0), unsigned flags __HEDDLE_OR(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags __HEDDLE_OR(0));
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array);
cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array);

/* In these, `x` and the width count bytes. */
__HEDDLE_STREAMED(cudaMemcpy2DToArray, cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                  size_t width, size_t height, enum cudaMemcpyKind kind);
__HEDDLE_STREAMED(cudaMemcpy2DToArrayAsync, cudaArray_t to, size_t x, size_t y, const void *from,
                  size_t pitch, size_t width, size_t height, enum cudaMemcpyKind kind,
                  cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaMemcpy2DFromArray, void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                  size_t width, size_t height, enum cudaMemcpyKind kind);
__HEDDLE_STREAMED(cudaMemcpy2DFromArrayAsync, void *to, size_t pitch, cudaArray_const_t from, size_t x,
                  size_t y, size_t width, size_t height, enum cudaMemcpyKind kind,
                  cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAMED(cudaMemcpyToArray, cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                  enum cudaMemcpyKind kind);
__HEDDLE_STREAMED(cudaMemcpyFromArray, void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                  enum cudaMemcpyKind kind);

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource, cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling, cudaTextureObject_t texture);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const struct cudaResourceDesc *resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource, cudaSurfaceObject_t surface);

#endif
