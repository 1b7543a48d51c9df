#include "openmp/update.h"

#include <sys/param.h>

#include "openmp/images.h"
#include "openmp/report.h"

/* Copies whatever parts of the range are mapped. The table's lock is held, but let go for a large part. */
static void update_range(const struct directive *directive, const struct item *item, char *begin,
                         size_t bytes)
{
    struct table *table = &directive->device->table;
    bool must_be_present = (item->type & MAP_PRESENT) && !images_share_host_memory();
    while (bytes > 0) {
        struct mapping *mapping = table_find_settled(table, begin, bytes);
        if (must_be_present && !(mapping && mapping_contains(mapping, begin, bytes)))
            directive_refuse_absent(directive, item);
        if (!mapping)
            return;
        size_t covered = MIN(bytes, mapping->host.end - (uintptr_t)begin);
        bool unlocks = covered > TABLE_LOCKED_COPY_BYTES;
        if (unlocks) {
            mapping->in_transfer = true;
            table_begin_transfer(table);
        }
        mapping_copy(table->device, mapping, item->type & MAP_TO ? TO_DEVICE : TO_HOST, begin, covered);
        if (unlocks) {
            table_end_transfer(table);
            mapping->in_transfer = false;
        }
        begin += covered;
        bytes -= covered;
    }
}

struct section {
    const struct section_dimension *dimensions; /* outermost first */
    size_t rank;
    size_t element_bytes;
};

/* The subscripts of an expression, from its first section on. A colon after a '?' or in "::" is passed over,
 * so this never counts too many. */
static size_t count_dimensions(const char *text)
{
    size_t count = 0;
    bool has_section = false, has_choice = false;
    for (int depth = 0; *text; text++) {
        depth += (*text == '[') - (*text == ']');
        has_choice = depth > 0 && (has_choice || *text == '?');
        has_section |= depth == 1 && *text == ':' && !has_choice && text[-1] != ':' && text[1] != ':';
        count += has_section && depth == 0 && *text == ']';
    }
    return count;
}

/* clang ends the dimensions with one that stands for an element. The item's size is their number or, if a
 * length is not a constant, that of the innermost dimension's elements together. As a dimension of [0:1] can
 * look like that end, the search starts where the item's name says. */
static struct section section_of(const struct item *item)
{
    const struct section_dimension *dimensions = (const void *)item->begin;
    size_t least_rank = count_dimensions(name_storage(item->name).text);
    for (size_t rank = least_rank ? least_rank : 1;; rank++) {
        const struct section_dimension *next = &dimensions[rank];
        if (next->first == 0 && next->count == 1 &&
            (item->bytes == rank + 1 || item->bytes == dimensions[rank - 1].count * next->stride))
            return (struct section){dimensions, rank, next->stride};
    }
}

static bool is_only_member(const struct directive *directive, const struct item *member)
{
    for_each_item (item, directive) {
        if (item != member && directive_parent(directive, item) == directive_parent(directive, member))
            return false;
    }
    return true;
}

static char *first_element(const struct directive *directive, const struct item *item,
                           const struct section *section)
{
    /* A member's base is that of its struct, so only the parent tells where it is. */
    const struct item *parent = directive_parent(directive, item);
    if (parent && !item->pointer) {
        if (!is_only_member(directive, item))
            heddle_die("%s names a strided section together with other members of its struct, and clang does "
                       "not say where it starts. Give the section a directive of its own.",
                       describe_directive(directive->location).text);
        return parent->begin;
    }
    /* A stride includes the section's step, which clang does not pass apart. In the innermost dimension the
     * element's size makes up for that. */
    char *first = item->base + section->dimensions[section->rank - 1].first * section->element_bytes;
    for (size_t i = 0; i + 1 < section->rank; i++)
        first += section->dimensions[i].first * section->dimensions[i].stride;
    return first;
}

static void update_section(const struct directive *directive, const struct item *item,
                           const struct section *section, size_t depth, char *first)
{
    if (depth == section->rank) {
        update_range(directive, item, first, section->element_bytes);
        return;
    }
    const struct section_dimension *dimension = &section->dimensions[depth];
    if (depth + 1 == section->rank && dimension->stride == section->element_bytes) {
        update_range(directive, item, first, dimension->count * dimension->stride);
        return;
    }
    for (uint64_t i = 0; i < dimension->count; i++)
        update_section(directive, item, section, depth + 1, first + i * dimension->stride);
}

static void add_elements(struct directive *directive, size_t index, const struct section *section,
                         size_t depth, char *first)
{
    if (depth == section->rank) {
        directive_add_element(directive, index, first, section->element_bytes);
        return;
    }
    const struct section_dimension *dimension = &section->dimensions[depth];
    for (uint64_t i = 0; i < dimension->count; i++)
        add_elements(directive, index, section, depth + 1, first + i * dimension->stride);
}

static void expand_strided_mappers(struct directive *directive)
{
    for (size_t index = 0; index < directive->count; index++) {
        struct item *item = &directive->items[index];
        if (!item->mapper || item->role != ITEM_STORAGE || !(item->type & MAP_STRIDED))
            continue;
        struct section section = section_of(item);
        item->role = ITEM_LOOKUP;
        add_elements(directive, index, &section, 0, first_element(directive, item, &section));
    }
}

void update_items(struct directive *directive)
{
    expand_strided_mappers(directive);
    struct table *table = &directive->device->table;
    pthread_mutex_lock(&table->lock);
    for_each_item (item, directive) {
        if (item->role != ITEM_STORAGE || !(item->type & (MAP_TO | MAP_FROM)))
            continue;
        if (item->type & MAP_STRIDED) {
            struct section section = section_of(item);
            update_section(directive, item, &section, 0, first_element(directive, item, &section));
        } else {
            update_range(directive, item, item->begin, item->bytes);
        }
    }
    pthread_mutex_unlock(&table->lock);
}
