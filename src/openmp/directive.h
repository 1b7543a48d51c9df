/* One execution of a directive: its device, and the items of its clauses with the mappers expanded. */
#ifndef HEDDLE_OPENMP_DIRECTIVE_H
#define HEDDLE_OPENMP_DIRECTIVE_H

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
};

enum { DIRECTIVE_INLINE_ITEMS = 32 };

struct directive {
    const struct source_location *location;
    struct device *device;
    struct item *items; /* those of the clauses, in their order, and then those of mappers */
    size_t count;
    size_t capacity;
    struct item inline_items[DIRECTIVE_INLINE_ITEMS];
};

#define for_each_item(item, directive)                                                                \
    for (struct item * (item) = (directive)->items; (item) < (directive)->items + (directive)->count; \
         (item)++)

void directive_open(struct directive *directive, const struct source_location *location,
                    struct device *device, const struct map_clauses *clauses);
void directive_close(struct directive *directive);

/* Adds the items that a strided section's mapper makes of one element. All items may move. */
void directive_add_element(struct directive *directive, size_t section, char *element, size_t bytes);

/* The item that spans the struct or lambda of which this one is a member, or null. */
struct item *directive_parent(const struct directive *directive, const struct item *item);

/* Ends the program over an item that has the `present` modifier. */
_Noreturn void directive_refuse_absent(const struct directive *directive, const struct item *item);

#endif
