/* hipBLAS: cuBLAS under other names, and its own names for types. */
#ifndef HIPBLAS_H
#define HIPBLAS_H

#include "../heddle-hip/cublas_v2.h"
#include "../hip/hip_runtime_api.h"

#define hipblasVersionMajor 3
#define hipblasVersionMinor 0
#define hipblasVersionPatch 0

typedef __heddle_blas_half hipblasHalf;
typedef hipComplex hipblasComplex;
typedef hipDoubleComplex hipblasDoubleComplex;
typedef hipDataType hipblasDatatype_t;

#define HIPBLAS_R_16F HIP_R_16F
#define HIPBLAS_R_16B HIP_R_16BF
#define HIPBLAS_R_32F HIP_R_32F
#define HIPBLAS_R_64F HIP_R_64F
#define HIPBLAS_R_8I HIP_R_8I
#define HIPBLAS_R_32I HIP_R_32I
#define HIPBLAS_C_32F HIP_C_32F
#define HIPBLAS_C_64F HIP_C_64F

static __HEDDLE_INLINE const char *hipblasStatusToString(hipblasStatus_t __status)
{
#define __HEDDLE_STATUS_NAME(name, number, text) __status == (number) ? "HIPBLAS_STATUS_" #name:
    return __HEDDLE_BLAS_STATUSES(__HEDDLE_STATUS_NAME) "HIPBLAS_STATUS_UNKNOWN";
}

#endif
