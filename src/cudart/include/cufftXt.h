/* cuFFT's plans by the types of their data. There are no callbacks, and no plans for several devices. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cufft.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

cufftResult cufftXtMakePlanMany(cufftHandle handle, int rank, const long long *n, const long long *in_sizes,
                                long long in_step, long long in_distance, cudaDataType in_type,
                                const long long *out_sizes, long long out_step, long long out_distance,
                                cudaDataType out_type, long long batch, size_t *work_bytes,
                                cudaDataType type);
cufftResult cufftXtExec(cufftHandle handle, void *in, void *out, int direction);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
