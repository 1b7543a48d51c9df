#include "openmp/sections.h"

#include "openmp/allocation.h"
#include "openmp/report.h"

struct dimension {
    int64_t count;
    int64_t stride, offset; /* in bytes */
    bool is_indirect;
};

struct section {
    char *array;
    struct dimension *dimensions; /* outermost first; from malloc */
    size_t rank;
    size_t element_bytes;
};

static bool is_dimension(const struct directive *directive, const struct item *item)
{
    return item < directive->items + directive->count &&
           (item->kind == HEDDLE_ITEM_DIMENSION || item->kind == HEDDLE_ITEM_INDIRECT_DIMENSION);
}

static struct section section_of_plugin(const struct directive *directive, const struct item *item)
{
    struct section section = {.array = item->begin, .element_bytes = item->bytes};
    while (is_dimension(directive, item + 1 + section.rank))
        section.rank++;
    section.dimensions = allocate_zeroed(section.rank, sizeof *section.dimensions);
    for (size_t i = 0; i < section.rank; i++) {
        const struct item *given = item + 1 + i;
        section.dimensions[i] =
            (struct dimension){(intptr_t)given->base, (intptr_t)given->begin, (int64_t)given->bytes,
                               given->kind == HEDDLE_ITEM_INDIRECT_DIMENSION};
        if (section.dimensions[i].count < 0)
            heddle_die("%s names '%s', which has a negative length. Check the bounds of the array section.",
                       describe_directive(directive->location).text, name_storage(item->name).text);
    }
    return section;
}

/* clang's own description leaves much out. Programs from before the plugin described sections still pass it.
 */
struct given_section {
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
static struct given_section given_section_of(const struct item *item)
{
    const struct section_dimension *dimensions = (const void *)item->begin;
    size_t least_rank = count_dimensions(name_storage(item->name).text);
    for (size_t rank = least_rank ? least_rank : 1;; rank++) {
        const struct section_dimension *next = &dimensions[rank];
        if (next->first == 0 && next->count == 1 &&
            (item->bytes == rank + 1 || item->bytes == dimensions[rank - 1].count * next->stride))
            return (struct given_section){dimensions, rank, next->stride};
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
                           const struct given_section *section)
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

static struct section section_of_clang(const struct directive *directive, const struct item *item)
{
    struct given_section given = given_section_of(item);
    struct section section = {first_element(directive, item, &given),
                              allocate_zeroed(given.rank, sizeof *section.dimensions), given.rank,
                              given.element_bytes};
    for (size_t i = 0; i < given.rank; i++)
        section.dimensions[i] = (struct dimension){.count = (int64_t)given.dimensions[i].count,
                                                   .stride = (int64_t)given.dimensions[i].stride};
    return section;
}

struct walk {
    struct directive *directive;
    size_t index;
    section_visitor *visit;
    struct section section;
    bool joins_elements;
};

static void walk_dimension(const struct walk *walk, size_t depth, char *array)
{
    const struct section *section = &walk->section;
    if (depth == section->rank) {
        walk->visit(walk->directive, walk->index, array, section->element_bytes);
        return;
    }
    const struct dimension *dimension = &section->dimensions[depth];
    char *first = (dimension->is_indirect ? *(char **)array : array) + dimension->offset;
    if (walk->joins_elements && depth + 1 == section->rank &&
        dimension->stride == (int64_t)section->element_bytes) {
        walk->visit(walk->directive, walk->index, first, (size_t)(dimension->count * dimension->stride));
        return;
    }
    for (int64_t i = 0; i < dimension->count; i++)
        walk_dimension(walk, depth + 1, first + i * dimension->stride);
}

void section_visit(struct directive *directive, size_t index, section_visitor *visit)
{
    const struct item *item = &directive->items[index];
    const struct walk walk = {directive, index, visit,
                              item->kind == HEDDLE_ITEM_SECTION ? section_of_plugin(directive, item)
                                                                : section_of_clang(directive, item),
                              !item->mapper};
    walk_dimension(&walk, 0, walk.section.array);
    free(walk.section.dimensions);
}
