/* flang's descriptor of an array or a scalar, which is ISO_Fortran_binding.h's with an addendum. */
#ifndef HEDDLE_DEVICE_FORTRAN_DESCRIPTOR_H
#define HEDDLE_DEVICE_FORTRAN_DESCRIPTOR_H

#include "device/libc/libc.h"

void *malloc(size_t bytes);

enum { ATTRIBUTE_ALLOCATABLE = 2, HAS_ADDENDUM = 1 };

/* The codes that flang gives to its types. */
enum type_code {
    TYPE_INTEGER_1 = 7,
    TYPE_INTEGER_8 = 10,
    TYPE_LOGICAL_2 = 13,
    TYPE_LOGICAL_8 = 15,
    TYPE_REAL_4 = 27,
    TYPE_REAL_8 = 28,
    TYPE_COMPLEX_4 = 34,
    TYPE_COMPLEX_8 = 35,
    TYPE_LOGICAL_1 = 39,
    TYPE_CHARACTER = 40,
    TYPE_DERIVED = 42,
};

struct descriptor {
    char *base;
    size_t element_bytes;
    int32_t version;
    uint8_t rank, type, attribute, extra;
    struct dimension {
        int64_t lower_bound, extent, stride; /* the last in bytes */
    } dimensions[];
};

enum { GENRE_DATA = 1, CATEGORY_COMPLEX = 3, CATEGORY_CHARACTER = 4 };

struct type_value {
    uint8_t genre;
    int64_t value;
};

/* What is of use here in flang's records of a derived type. The gaps are descriptors of other things. */
struct component {
    char name[24];
    uint8_t genre, category, kind, rank;
    uint64_t offset;
    struct type_value length;
    const struct derived_type *type;
    char rest_of_type[32], length_parameters[64];
    const struct type_value *bounds; /* lower and upper for each dimension */
    char rest_of_bounds[80];
    const char *initial_value;
};

struct derived_type {
    char bindings[64], name[24];
    uint64_t bytes;
    char uninstantiated[40], kind_parameters[48], length_parameters[48];
    const struct component *components;
    char rest_of_header[16];
    struct dimension component_dimension;
    char addendum[16], procedure_pointers[64], special_bindings[64], special_set[4];
    bool has_parent, needs_no_initialization, needs_no_destruction, needs_no_finalization,
        has_no_defined_assignment;
};

/* Null for an intrinsic type. */
static inline EXPANDED const struct derived_type *derived_type_of(const struct descriptor *array)
{
    bool has_one = array->type == TYPE_DERIVED && (array->extra & HAS_ADDENDUM);
    return has_one ? *(const struct derived_type *const *)&array->dimensions[array->rank] : NULL;
}

static inline EXPANDED int64_t count_elements(const struct descriptor *array)
{
    if (array->rank == 1)
        return __builtin_elementwise_max(array->dimensions[0].extent, INT64_C(0));
    int64_t count = 1;
#pragma nounroll
    for (int i = 0; i < array->rank; i++)
        count *= __builtin_elementwise_max(array->dimensions[i].extent, INT64_C(0));
    return count;
}

/* In the order of array elements. A scalar stands for all of them. */
static inline EXPANDED char *element_at(const struct descriptor *array, int64_t index)
{
    if (array->rank == 1)
        return array->base + index * array->dimensions[0].stride;
    char *element = array->base;
#pragma nounroll
    for (int i = 0; i < array->rank; index /= array->dimensions[i++].extent)
        element += index % array->dimensions[i].extent * array->dimensions[i].stride;
    return element;
}

#endif
