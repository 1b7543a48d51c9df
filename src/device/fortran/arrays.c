/* Assignment and allocation, and the copies that stand in for an array that is not contiguous. */
#include "device/fortran/descriptor.h"

/* For the compiler's keep_temporaries_on_stack. */

EXPANDED void *__heddle_take_temporary(size_t bytes, size_t room, void *local)
{
    return bytes <= room ? local : malloc(bytes);
}

EXPANDED void __heddle_drop_temporary(size_t bytes, size_t room, void *memory)
{
    if (bytes > room)
        free(memory);
}

static char *allocate(size_t bytes)
{
    char *memory = malloc(bytes ? bytes : 1);
    if (!memory)
        __heddle_fail("there is no memory left for an array", NULL);
    return memory;
}

static EXPANDED void require_plain_type(const struct descriptor *array)
{
    const struct derived_type *type = derived_type_of(array);
    if (type &&
        !(type->needs_no_destruction && type->needs_no_finalization && type->has_no_defined_assignment))
        __heddle_fail("a kernel cannot copy or free a type with allocatable components, a finalizer or its "
                      "own assignment",
                      NULL);
}

/* Text is cut, or filled with blanks. */
static EXPANDED void copy_element(char *to, size_t to_bytes, const char *from, size_t from_bytes)
{
    if (to_bytes == sizeof(uint64_t) && from_bytes == to_bytes) {
        __builtin_memcpy(to, from, sizeof(uint64_t));
    } else if (to_bytes == sizeof(uint32_t) && from_bytes == to_bytes) {
        __builtin_memcpy(to, from, sizeof(uint32_t));
    } else {
        __builtin_memmove(to, from, __builtin_elementwise_min(to_bytes, from_bytes));
        if (to_bytes > from_bytes)
            __builtin_memset(to + from_bytes, ' ', to_bytes - from_bytes);
    }
}

struct span {
    const char *begin, *end;
};

static EXPANDED struct span span_of(const struct descriptor *array)
{
    struct span span = {array->base, array->base + array->element_bytes};
    if (array->rank == 1) {
        int64_t reach = (array->dimensions[0].extent - 1) * array->dimensions[0].stride;
        return (struct span){span.begin + __builtin_elementwise_min(reach, INT64_C(0)),
                             span.end + __builtin_elementwise_max(reach, INT64_C(0))};
    }
#pragma nounroll
    for (int i = 0; i < array->rank; i++) {
        int64_t reach = (array->dimensions[i].extent - 1) * array->dimensions[i].stride;
        span = (struct span){span.begin + __builtin_elementwise_min(reach, INT64_C(0)),
                             span.end + __builtin_elementwise_max(reach, INT64_C(0))};
    }
    return span;
}

static EXPANDED char *packed_copy(const struct descriptor *array)
{
    size_t bytes = array->element_bytes;
    int64_t count = count_elements(array);
    char *copy = allocate((size_t)count * bytes);
#pragma nounroll
    for (int64_t i = 0; i < count; i++)
        copy_element(copy + (size_t)i * bytes, bytes, element_at(array, i), bytes);
    return copy;
}

static EXPANDED void copy_elements(const struct descriptor *to, const struct descriptor *from)
{
    struct span written = span_of(to), read = span_of(from);
    char *copy = written.begin < read.end && read.begin < written.end ? packed_copy(from) : NULL;
    int64_t count = count_elements(to);
    size_t step = from->rank ? from->element_bytes : 0;
#pragma nounroll
    for (int64_t i = 0; i < count; i++)
        copy_element(element_at(to, i), to->element_bytes,
                     copy ? copy + (size_t)i * step : element_at(from, i), from->element_bytes);
    if (copy)
        free(copy);
}

static EXPANDED void allocate_elements(struct descriptor *array)
{
    int64_t stride = (int64_t)array->element_bytes;
    for (int i = 0; i < array->rank; stride *= array->dimensions[i++].extent)
        array->dimensions[i].stride = stride;
    array->base = allocate((size_t)stride);
}

/* Returns the old memory if it has got new. */
static EXPANDED char *take_shape(struct descriptor *to, const struct descriptor *from)
{
    bool fits = to->base;
    for (int i = 0; i < from->rank; i++)
        fits &= to->dimensions[i].extent == from->dimensions[i].extent;
    if (fits)
        return NULL;
    char *old = to->base;
    for (int i = 0; i < from->rank; i++)
        to->dimensions[i] = from->dimensions[i];
    allocate_elements(to);
    return old;
}

EXPANDED void _FortranAAssign(struct descriptor *to, const struct descriptor *from, const char *, int)
{
    require_plain_type(to);
    char *old = to->attribute == ATTRIBUTE_ALLOCATABLE ? take_shape(to, from) : NULL;
    if (from->rank && count_elements(to) != count_elements(from))
        __heddle_fail("the two sides of an assignment have different sizes", NULL);
    copy_elements(to, from);
    if (old)
        free(old);
}

EXPANDED void _FortranAAssignTemporary(struct descriptor *to, const struct descriptor *from, const char *file,
                                       int line)
{
    _FortranAAssign(to, from, file, line);
}

EXPANDED void _FortranAShallowCopyDirect(const struct descriptor *to, const struct descriptor *from,
                                         const char *, int)
{
    copy_elements(to, from);
}

void _FortranACopyInAssign(struct descriptor *copy, const struct descriptor *array, const char *, int)
{
    __builtin_memcpy(copy, array, sizeof *array + array->rank * sizeof *array->dimensions);
    copy->attribute = ATTRIBUTE_ALLOCATABLE;
    allocate_elements(copy);
    copy_elements(copy, array);
}

void _FortranACopyOutAssign(const struct descriptor *array, const struct descriptor *copy, const char *, int)
{
    if (array)
        copy_elements(array, copy);
    free(copy->base);
}

static EXPANDED uint64_t bytes_of(const struct component *component)
{
    uint64_t bytes = component->type ? component->type->bytes : component->kind;
    bytes *= component->category == CATEGORY_COMPLEX     ? 2
             : component->category == CATEGORY_CHARACTER ? component->length.value
                                                         : 1;
    for (size_t i = 0; i < component->rank; i++)
        bytes *= __builtin_elementwise_max(
            component->bounds[2 * i + 1].value - component->bounds[2 * i].value + 1, INT64_C(0));
    return bytes;
}

/* Gives the components their default values. */
EXPANDED void _FortranAInitialize(const struct descriptor *array, const char *, int)
{
    const struct derived_type *type = derived_type_of(array);
    for (int64_t k = 0; type && !type->needs_no_initialization && k < type->component_dimension.extent; k++) {
        const struct component *component = &type->components[k];
        if (component->genre != GENRE_DATA ||
            (!component->initial_value && component->type && !component->type->needs_no_initialization))
            __heddle_fail(
                "a kernel cannot yet give default values to a pointer, an allocatable or a nested type",
                NULL);
        for (int64_t i = 0; component->initial_value && i < count_elements(array); i++)
            __builtin_memcpy(element_at(array, i) + component->offset, component->initial_value,
                             bytes_of(component));
    }
}

EXPANDED void _FortranADestroy(const struct descriptor *array)
{
    require_plain_type(array);
}

EXPANDED bool _FortranAIsContiguous(const struct descriptor *array)
{
    int64_t stride = (int64_t)array->element_bytes;
    for (int i = 0; i < array->rank; stride *= array->dimensions[i++].extent)
        if (array->dimensions[i].stride != stride && array->dimensions[i].extent != 1)
            return count_elements(array) == 0;
    return true;
}

EXPANDED int64_t _FortranASize(const struct descriptor *array, const char *, int)
{
    return count_elements(array);
}

EXPANDED void _FortranAAllocatableSetBounds(struct descriptor *array, int dimension, int64_t lower,
                                            int64_t upper)
{
    if (!array->base)
        array->dimensions[dimension] =
            (struct dimension){upper < lower ? 1 : lower, upper < lower ? 0 : upper - lower + 1, 0};
}

enum { STATUS_IS_NULL = 1, STATUS_IS_NOT_NULL = 12 };

/* Later releases pass more. */
EXPANDED int _FortranAAllocatableAllocate(struct descriptor *array, int64_t *, bool has_status)
{
    require_plain_type(array);
    if (array->base && !has_status)
        __heddle_fail("an array is allocated that is allocated already", NULL);
    if (array->base)
        return STATUS_IS_NOT_NULL;
    allocate_elements(array);
    _FortranAInitialize(array, NULL, 0);
    return 0;
}

EXPANDED int _FortranAAllocatableDeallocate(struct descriptor *array, bool has_status,
                                            const struct descriptor *, const char *, int)
{
    if (!array->base && !has_status)
        __heddle_fail("an array is deallocated that is not allocated", NULL);
    if (!array->base)
        return STATUS_IS_NULL;
    free(array->base);
    array->base = NULL;
    return 0;
}
