/* What the host code that clang generates passes to libomptarget. The layouts are clang's, not ours. */
#ifndef HEDDLE_OPENMP_CLANG_ABI_H
#define HEDDLE_OPENMP_CLANG_ABI_H

#include <stdint.h>

/* Where a directive is. */
struct source_location {
    int32_t reserved[4];
    const char *text; /* ";file;function;line;column;;", with "unknown" for both names without -g */
};

enum { OFFLOAD_ENTRY_VERSION = 1, OFFLOAD_KIND_OPENMP = 1 };

enum offload_entry_flag {
    ENTRY_LINK = 0x01, /* the variable is the pointer through which kernels reach a `link` variable */
    ENTRY_INDIRECT_FUNCTION = 0x08,
    ENTRY_REQUIREMENTS = 0x10, /* not a symbol: `data` holds the program's `requires` clauses */
    ENTRY_INDIRECT_VTABLE = 0x20,
};

enum { REQUIRES_UNIFIED_SHARED_MEMORY = 0x08 };

/* A kernel, if `bytes` is 0, or a declare-target variable. */
struct offload_entry {
    uint64_t reserved; /* 0 */
    uint16_t version;
    uint16_t kind;
    uint32_t flags;
    void *address; /* of the host's variable, or the key by which launches name the kernel */
    const char *name;
    uint64_t bytes;
    uint64_t data;
    void *auxiliary;
};

struct offload_image {
    const char *begin;
    const char *end;
    const void *entries_begin;
    const void *entries_end;
};

/* The device code of one executable or shared library. */
struct offload_binary {
    int32_t image_count;
    const struct offload_image *images;
    const struct offload_entry *entries_begin;
    const struct offload_entry *entries_end;
};

enum map_type {
    MAP_TO = 0x1,
    MAP_FROM = 0x2,
    MAP_ALWAYS = 0x4,
    MAP_DELETE = 0x8,
    MAP_POINTEE = 0x10,   /* the base is the address of a pointer, which is to be attached to the item */
    MAP_PARAMETER = 0x20, /* the kernel takes the item's base */
    MAP_RETURN = 0x40,    /* use_device_ptr or use_device_addr: the device's base replaces the host's */
    MAP_PRIVATE = 0x80,
    MAP_LITERAL = 0x100, /* the base is a value; with MAP_POINTEE, the item is a lambda's capture */
    MAP_IMPLICIT = 0x200,
    MAP_CLOSE = 0x400,
    MAP_PRESENT = 0x1000,
    MAP_HOLD = 0x2000,
    MAP_ATTACH = 0x4000, /* maps nothing: the base is the address of a pointer, the item what it points to */
};

#define MAP_STRIDED (UINT64_C(1) << 44) /* the item's address is that of its section_dimensions */

/* The bits from here up hold 1 + the index of the item that spans the struct of which this is a member. */
enum { MAP_PARENT_SHIFT = 48 };

struct section_dimension {
    uint64_t first; /* an index */
    uint64_t count;
    uint64_t stride; /* in bytes */
};

/* A `declare mapper`. It hands `components` to __tgt_push_mapper_component with each part of the item. */
typedef void mapper_function(void *components, void *base, void *begin, int64_t bytes, uint64_t type,
                             const char *name);

/* The items of a directive's map, motion and data-sharing clauses, as parallel arrays. */
struct map_clauses {
    int32_t count;
    void **bases;
    void **begins;
    const int64_t *sizes;
    const uint64_t *types;
    const char *const *names;        /* ";expression;file;line;column;;" each; null without -g */
    mapper_function *const *mappers; /* may be null, as may each */
};

enum { KERNEL_ARGUMENTS_VERSION = 3 };

struct kernel_arguments {
    uint32_t version;
    int32_t count;
    void **bases;
    void **begins;
    const int64_t *sizes;
    const uint64_t *types;
    const char *const *names;
    mapper_function *const *mappers;
    uint64_t trip_count; /* of the distributed loop; 0 if there is none */
    uint64_t flags;
    int32_t teams[3]; /* 0 where not given; the first is -1 without a teams construct */
    int32_t threads[3];
    uint32_t dynamic_shared_bytes;
};

/* What a directive without a device clause passes. */
enum { DEVICE_NOT_GIVEN = -1 };

#endif
