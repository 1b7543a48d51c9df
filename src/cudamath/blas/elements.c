#include "cudamath/blas/elements.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

size_t bytes_of(cudaDataType type)
{
    static const unsigned char sizes[] = {[CUDA_R_8I] = 1,  [CUDA_R_16F] = 2, [CUDA_R_16BF] = 2,
                                          [CUDA_R_32I] = 4, [CUDA_R_32F] = 4, [CUDA_R_64I] = 8,
                                          [CUDA_R_64F] = 8, [CUDA_C_32F] = 8, [CUDA_C_64F] = 16};
    return (unsigned)type < sizeof sizes ? sizes[type] : 0;
}

bool is_complex(cudaDataType type)
{
    return type == CUDA_C_32F || type == CUDA_C_64F;
}

cudaDataType real_part_of(cudaDataType type)
{
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

static double read_real(const void *elements, cudaDataType type, size_t i)
{
    switch (type) {
    case CUDA_R_8I:
        return ((const int8_t *)elements)[i];
    case CUDA_R_32I:
        return ((const int32_t *)elements)[i];
    case CUDA_R_16F:
        return (float)((const _Float16 *)elements)[i];
    case CUDA_R_16BF:
        return __builtin_bit_cast(float, (uint32_t)((const uint16_t *)elements)[i] << 16);
    case CUDA_R_32F:
        return ((const float *)elements)[i];
    default:
        return ((const double *)elements)[i];
    }
}

static void write_real(void *elements, cudaDataType type, size_t i, double value)
{
    uint32_t bits = __builtin_bit_cast(uint32_t, (float)value);
    switch (type) {
    case CUDA_R_32I:
        ((uint32_t *)elements)[i] = (uint32_t)llrint(value);
        break;
    case CUDA_R_16F:
        ((_Float16 *)elements)[i] = (_Float16)(float)value;
        break;
    case CUDA_R_16BF:
        ((uint16_t *)elements)[i] =
            isnan(value) ? INT16_MAX : (uint16_t)((bits + INT16_MAX + (bits >> 16 & 1)) >> 16);
        break;
    case CUDA_R_32F:
        ((float *)elements)[i] = (float)value;
        break;
    default:
        ((double *)elements)[i] = value;
    }
}

/* Two types that differ are both real. */
void convert_elements(void *to, cudaDataType to_type, const void *from, cudaDataType from_type, size_t count)
{
    if (to_type == from_type)
        memcpy(to, from, count * bytes_of(to_type));
    for (size_t i = 0; to_type != from_type && i < count; i++)
        write_real(to, to_type, i, read_real(from, from_type, i));
}

bool is_zero(const void *element, cudaDataType type)
{
    return read_real(element, real_part_of(type), 0) == 0 &&
           (!is_complex(type) || read_real(element, real_part_of(type), 1) == 0);
}

void *zeroed_elements(size_t count, cudaDataType type)
{
    void *elements = calloc(1, count * bytes_of(type) + 1);
    if (!elements)
        heddle_die("there is no memory left for cuBLAS.");
    return elements;
}
