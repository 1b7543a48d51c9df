#include "openmp/members.h"

#include <sys/param.h>

/* Of several references to one object, each gets an item of its own. */
static struct item *item_of_reference(const struct directive *directive, const struct item *reference)
{
    for_each_item (item, directive) {
        if (item->kind == HEDDLE_ITEM_OF_CLANG && (item->type & MAP_POINTEE) && item->role != ITEM_CAPTURE &&
            item->begin == reference->begin && (char *)item->pointer <= (char *)reference->pointer)
            return item;
    }
    return NULL;
}

void members_find_references(struct directive *directive)
{
    for_each_item (reference, directive) {
        struct item *item = reference->kind == HEDDLE_ITEM_REFERENCE && !(reference->type & MAP_POINTEE)
                                ? item_of_reference(directive, reference)
                                : NULL;
        if (!item)
            continue;
        item->kind = HEDDLE_ITEM_REFERENCE;
        item->pointer = reference->pointer;
        item->base = item->begin;
        reference->kind = HEDDLE_ITEM_POINTER;
    }
}

/* clang takes the first and the last member by their numbers, which fails for sections, for members of
 * members and for those of base classes. */
static void cover(struct item *span, char *begin, size_t bytes)
{
    if (bytes == 0 || (int64_t)bytes < 0)
        return;
    char *end = span->bytes ? MAX(span->begin + span->bytes, begin + bytes) : begin + bytes;
    span->begin = span->bytes ? MIN(span->begin, begin) : begin;
    span->bytes = (size_t)(end - span->begin);
}

static struct item *span_of(const struct directive *directive, const struct item *member)
{
    struct item *parent = directive_parent(directive, member);
    bool is_span = parent && parent != member && parent->role == ITEM_STORAGE &&
                   !(parent->type & (MAP_TO | MAP_FROM | MAP_POINTEE));
    return is_span && member->role != ITEM_CAPTURE && !(member->type & MAP_STRIDED) ? parent : NULL;
}

void members_settle(struct directive *directive)
{
    members_find_references(directive);
    for (size_t i = 0, count = directive->count; i < count; i++) {
        const struct item member = directive->items[i];
        struct item *span = span_of(directive, &directive->items[i]);
        if (!span)
            continue;
        span->is_span = true;
        if ((int64_t)span->bytes < 0)
            span->bytes = 0;
        if (!member.pointer) {
            cover(span, member.begin, member.bytes);
            continue;
        }
        /* What is a member here is the pointer, for which clang has no item. */
        cover(span, member.pointer, sizeof member.pointer);
        directive_add_item(directive, span->base, member.pointer, sizeof member.pointer,
                           member.type & (MAP_DELETE | MAP_IMPLICIT | MAP_CLOSE | MAP_HOLD), member.name);
    }
}
