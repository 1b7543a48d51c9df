/* What a device says of itself. */
#ifndef HEDDLE_CUDART_PROPERTIES_H
#define HEDDLE_CUDART_PROPERTIES_H

#include "cudart/api.h"

cudaError_t attribute_from(const cudaDeviceProp *properties, cudaDeviceAttr attribute, int *value);

#endif
