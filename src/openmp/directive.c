#include "openmp/directive.h"

#include <string.h>

#include "base/bounds.h"
#include "openmp/allocation.h"
#include "openmp/report.h"

#define PARENT_BITS (UINT64_MAX << MAP_PARENT_SHIFT)

/* What a mapper's components inherit from the item that it maps. clang passes on only `to` and `from`. */
enum { INHERITED_MODIFIERS = MAP_ALWAYS | MAP_DELETE | MAP_IMPLICIT | MAP_CLOSE | MAP_HOLD };

struct expansion {
    struct directive *directive;
    struct item mapped;
};

static enum item_role role_of(uint64_t type, int64_t bytes)
{
    if (type & MAP_LITERAL)
        return type & MAP_POINTEE ? ITEM_CAPTURE : ITEM_VALUE;
    if (type & MAP_PRIVATE)
        return ITEM_PRIVATE;
    if (type & MAP_ATTACH)
        return ITEM_ATTACHMENT;
    /* An empty section that the user wrote does count: `map(delete: p[:0])` is a common way to unmap. */
    if (bytes == 0 && (type & (MAP_IMPLICIT | MAP_RETURN)))
        return ITEM_LOOKUP;
    return ITEM_STORAGE;
}

static void grow(struct directive *directive)
{
    bool is_inline = directive->items == directive->inline_items;
    directive->capacity *= 2;
    directive->items = allocated(
        reallocarray(is_inline ? NULL : directive->items, directive->capacity, sizeof(struct item)));
    if (is_inline)
        memcpy(directive->items, directive->inline_items, sizeof directive->inline_items);
}

/* For `this`, clang passes the address of the lambda's field in place of its value, and does so for `*this`
 * too. The start of such a copy is translated only if it points to mapped storage. */
static void read_capture(const struct directive *directive, struct item *item)
{
    item->pointer = item->base;
    if (item->begin == item->pointer) {
        const struct item *lambda = directive_parent(directive, item);
        if (lambda && fits_within((size_t)(item->begin - lambda->begin), sizeof(void *), lambda->bytes))
            memcpy((void *)&item->begin, item->pointer, sizeof item->begin);
        else
            *item = (struct item){.role = ITEM_VALUE};
    }
    item->base = item->begin;
}

enum heddle_item_kind directive_decode(int64_t *bytes)
{
    const int64_t unit = INT64_C(1) << HEDDLE_ITEM_KIND_SHIFT, least = HEDDLE_ITEM_MARK + unit / 2;
    if (*bytes < least || (*bytes - least) / unit + 1 >= HEDDLE_ITEM_KINDS)
        return HEDDLE_ITEM_OF_CLANG;
    int64_t kind = 1 + (*bytes - least) / unit;
    *bytes -= HEDDLE_ITEM_MARK + kind * unit;
    return (enum heddle_item_kind)kind;
}

static void read_kind(struct item *item)
{
    switch (item->kind) {
    case HEDDLE_ITEM_OF_CLANG:
        if (item->type & (MAP_POINTEE | MAP_ATTACH))
            item->pointer = item->base;
        /* An attachment's pointer is read only if it is mapped: a local one may be gone before a task runs.
         */
        if (item->role == ITEM_ATTACHMENT)
            item->base = item->begin;
        else if (item->pointer)
            memcpy((void *)&item->base, item->pointer, sizeof item->base);
        break;
    case HEDDLE_ITEM_IMPLIED:
        item->type |= MAP_IMPLICIT;
        break;
    case HEDDLE_ITEM_POINTER:
    case HEDDLE_ITEM_REFERENCE:
        *item = (struct item){ITEM_LOOKUP, item->kind, .base = item->begin, .begin = item->begin,
                              .pointer = item->base};
        break;
    case HEDDLE_ITEM_SECTION:
        item->type |= MAP_STRIDED;
        break;
    case HEDDLE_ITEM_DIMENSION:
    case HEDDLE_ITEM_INDIRECT_DIMENSION:
    case HEDDLE_ITEM_SNAPSHOT:
    case HEDDLE_ITEM_ALIGNMENT:
    case HEDDLE_ITEM_KINDS:
        item->role = ITEM_VALUE;
        break;
    }
}

struct item *directive_add_item(struct directive *directive, void *base, void *begin, int64_t bytes,
                                uint64_t type, const char *name)
{
    if (directive->count == directive->capacity)
        grow(directive);
    enum heddle_item_kind kind = directive_decode(&bytes);
    if (kind != HEDDLE_ITEM_OF_CLANG || (type & PARENT_BITS) || bytes < 0)
        directive->is_plain = false;
    struct item *item = &directive->items[directive->count++];
    *item = (struct item){
        .role = role_of(type, bytes),
        .kind = kind,
        .type = type,
        .base = base,
        .begin = begin,
        .bytes = (size_t)bytes,
        .name = name,
    };
    if (item->role == ITEM_CAPTURE)
        read_capture(directive, item);
    else
        read_kind(item);
    return item;
}

HEDDLE_EXPORT void __tgt_push_mapper_component(void *components, void *base, void *begin, int64_t bytes,
                                               uint64_t type, const char *name)
{
    const struct expansion *expansion = components;
    const struct item *mapped = &expansion->mapped;
    type &= ~(PARENT_BITS | MAP_PARAMETER | MAP_RETURN);
    type |= mapped->type & INHERITED_MODIFIERS;
    if ((uintptr_t)begin - (uintptr_t)mapped->begin < mapped->bytes)
        type |= mapped->type & MAP_PRESENT;
    /* For a section of one element, clang names no array that the element is a part of. */
    if (base == mapped->begin && !(type & (MAP_POINTEE | MAP_ATTACH)))
        base = mapped->base;
    directive_add_item(expansion->directive, base, begin, bytes, type, name ? name : mapped->name);
}

/* A mapper uses this only to number the parents of members, and those of components are never asked for. */
HEDDLE_EXPORT int64_t __tgt_mapper_num_components(void *components)
{
    return (int64_t)((const struct expansion *)components)->directive->count;
}

void directive_add_element(struct directive *directive, size_t section, char *element, size_t bytes)
{
    struct expansion expansion = {directive, directive->items[section]};
    struct item *mapped = &expansion.mapped;
    mapped->base = mapped->begin = element;
    mapped->bytes = bytes;
    mapped->mapper(&expansion, element, element, (int64_t)bytes, mapped->type & ~MAP_STRIDED, mapped->name);
}

void directive_expand_mappers(struct directive *directive, const struct map_clauses *clauses)
{
    for (int32_t i = 0; i < clauses->count; i++) {
        struct item *item = &directive->items[i];
        item->mapper = clauses->mappers[i];
        if (!item->mapper || item->role != ITEM_STORAGE || item->bytes == 0 || (item->type & MAP_STRIDED))
            continue;
        struct expansion expansion = {directive, *item};
        item->role = ITEM_LOOKUP;
        item->type &= ~(uint64_t)MAP_PRESENT;
        /* The item itself goes on attaching its pointer, if it has one. */
        item->mapper(&expansion, item->base, item->begin, (int64_t)item->bytes,
                     expansion.mapped.type & ~(uint64_t)MAP_POINTEE, item->name);
    }
}

struct item *directive_parent(const struct directive *directive, const struct item *item)
{
    uint64_t position = item->type >> MAP_PARENT_SHIFT;
    return position > 0 && position <= directive->count ? &directive->items[position - 1] : NULL;
}

_Noreturn void directive_refuse_absent(const struct directive *directive, const struct item *item)
{
    heddle_die("%s needs %s to be present on device %d, but it is not. Map it first, or remove 'present'.",
               describe_directive(directive->location).text,
               describe_storage(item->name, item->begin, (int64_t)item->bytes).text,
               directive->device->number);
}
