/* One piece of host storage, its counterpart on a device, and the copies between the two. */
#ifndef HEDDLE_OPENMP_MAPPING_H
#define HEDDLE_OPENMP_MAPPING_H

#include <stdbool.h>
#include <stddef.h>

#include "base/range_tree.h"
#include "runtime/runtime.h"

enum mapping_kind {
    MAPPING_COUNTED,    /* made by a map clause; goes when both counts reach 0 */
    MAPPING_VARIABLE,   /* a declare-target variable; goes with its module */
    MAPPING_ASSOCIATED, /* made by omp_target_associate_ptr */
};

/* OpenMP changes a count once for each directive, however many of its items lie in the mapping. */
struct reference_count {
    uint64_t value;
    uint64_t changed_by; /* a directive's serial number */
};

/* Another module's pointer to a `link` variable, which is attached whenever the mapping's own is. */
struct mirror {
    void *on_device;
    struct mirror *next;
};

/* How many directives hold some storage. */
struct counts {
    struct reference_count dynamic;
    struct reference_count hold; /* of ompx_hold, which `delete` and `exit data` leave alone */
};

/* A program may have millions, so the fields are packed tightly. */
struct mapping {
    struct range_node host; /* first, so that a node is its mapping */
    uintptr_t host_base;    /* of the array or struct that this is a part of */
    char *device_begin;
    const char *name; /* for messages; may be null */
    struct counts counts;
    uint64_t created_by; /* a directive's serial number */

    /* The host's addresses of the attached pointers inside. Neighbours share a node. */
    struct range_node *attached;

    const struct heddle_module *module; /* that holds a variable */
    struct mirror *mirrors;             /* a list */

    /* If it was made for some members of a struct, only its parts are present, and they have the counts. */
    struct part *parts; /* in no order; they do not overlap */
    uint32_t part_count;
    bool is_in_parts : 1;

    bool is_lent : 1; /* other modules use its variable too */
    uint8_t kind;     /* a mapping_kind; a counted one owns its device memory */
    bool in_transfer; /* a directive is copying without the table's lock: others must wait */
    bool leaving;     /* that directive will then remove it */
};

static inline bool is_held(const struct counts *counts)
{
    return counts->dynamic.value > 0 || counts->hold.value > 0;
}

enum direction { TO_DEVICE, TO_HOST };

/* Also for addresses outside the mapping, such as the base of an array whose middle is mapped. */
static inline char *mapping_translate(const struct mapping *mapping, const void *host)
{
    return mapping->device_begin + (ptrdiff_t)((uintptr_t)host - mapping->host.begin);
}

static inline bool mapping_contains(const struct mapping *mapping, const void *host, size_t bytes)
{
    uintptr_t begin = (uintptr_t)host;
    return begin >= mapping->host.begin && begin < mapping->host.end && bytes <= mapping->host.end - begin;
}

/* Sets the device's copy of `pointer`, which lies in the mapping. From now on copies leave both alone.
 * The value has to stay in its place while a batch may read it. */
void mapping_attach(struct heddle_device *device, struct mapping *mapping, const void *pointer, char **value);

/* The pointers in this range are ordinary bytes again. */
void mapping_detach(struct mapping *mapping, uintptr_t begin, uintptr_t end);

/* Copies as much of the range as lies in the mapping, except for attached pointers. */
void mapping_copy(struct heddle_device *device, const struct mapping *mapping, enum direction direction,
                  char *host, size_t bytes);

/* A plain copy. The program ends if it fails. */
void transfer(struct heddle_device *device, enum direction direction, void *on_device, void *on_host,
              size_t bytes);

#endif
