/* One execution of a directive: its device, and the items of its clauses with the mappers expanded. */
#ifndef HEDDLE_OPENMP_DIRECTIVE_H
#define HEDDLE_OPENMP_DIRECTIVE_H

#include "abi/repairs.h"
#include "openmp/devices.h"

enum item_role {
    ITEM_STORAGE, /* is mapped */
    ITEM_LOOKUP,  /* is only translated: a pointer, or an item whose mapper names the storage */
    ITEM_PRIVATE,
    ITEM_VALUE,
    ITEM_ATTACHMENT,
    ITEM_CAPTURE, /* a reference or pointer inside a lambda */
};

struct item {
    enum item_role role;
    enum heddle_item_kind kind;
    bool is_span;  /* it only makes room for members of a struct, which other items name */
    uint64_t type; /* map_type bits */
    char *base;
    char *begin;
    size_t bytes;
    void *pointer; /* the address of a pointer that holds `base` and is to be attached, or null */
    const char *name;
    mapper_function *mapper; /* may be null */

    struct mapping *mapping; /* valid under the table's lock or while in transfer; a private item's always */
    char *device_base;       /* known once the directive has been entered */
    bool is_copied;          /* by the step under way */
    bool is_copied_early;    /* to the host, right behind the kernel */
};

enum { DIRECTIVE_INLINE_ITEMS = 32 };

struct marked_mappings {
    struct mapping **items;
    size_t count, room;
};

struct directive {
    const struct source_location *location;
    struct device *device;
    struct item *items; /* those of the clauses, in their order, and then those of mappers */
    size_t count;
    size_t capacity;
    const struct map_clauses *clauses;
    bool has_kernel;
    bool is_plain;                 /* no item is a member, the plugin's or of negative length */
    bool is_batched;               /* its operations on the device are one batch */
    struct marked_mappings marked; /* see transfers.h */
    struct item inline_items[DIRECTIVE_INLINE_ITEMS];
};

#define for_each_item(each, directive)                                                                \
    for (struct item * (each) = (directive)->items; (each) < (directive)->items + (directive)->count; \
         (each)++)

/* Takes the kind out of the size that clang has passed. */
enum heddle_item_kind directive_decode(int64_t *bytes);

/* Adds an item as clang passes one. All items may move. */
struct item *directive_add_item(struct directive *directive, void *base, void *begin, int64_t bytes,
                                uint64_t type, const char *name);

/* Adds the items that the mappers make of the clauses' own. All items may move. */
void directive_expand_mappers(struct directive *directive, const struct map_clauses *clauses);

/* Adds the items that a strided section's mapper makes of one element. All items may move. */
void directive_add_element(struct directive *directive, size_t section, char *element, size_t bytes);

/* The item that spans the struct or lambda of which this one is a member, or null. */
struct item *directive_parent(const struct directive *directive, const struct item *item);

/* Ends the program over an item that has the `present` modifier. */
_Noreturn void directive_refuse_absent(const struct directive *directive, const struct item *item);

#endif
