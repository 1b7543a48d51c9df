/* Matching and scoring one selector, by OpenMP 5.2, section 7.3. */
#include <string.h>

#include "base/bounds.h"
#include "base/status.h"
#include "context/traits.h"

static bool is_named(const struct trait *trait, const char *name)
{
    return strcmp(family_of(trait), name) == 0;
}

static const struct property *find_property(const struct trait *trait, const char *name)
{
    for_each_property (property, trait)
        if (strcmp(property->name, name) == 0)
            return property;
    return NULL;
}

static bool is_any_kind(const struct trait *trait, const struct property *property)
{
    return is_named(trait, "kind") && strcmp(property->name, "any") == 0;
}

/* These ask nothing of a context. LLVM's extensions say how to match, or concern only a compiler. */
static bool is_neutral(const struct trait *trait, const struct property *property)
{
    static const char *const extensions[] = {"match_all",           "match_any",
                                             "match_none",          "allow_templates",
                                             "bind_to_declaration", "disable_implicit_base"};
    for (size_t i = 0; is_named(trait, "extension") && i < COUNT_OF(extensions); i++)
        if (strcmp(property->name, extensions[i]) == 0)
            return true;
    return is_any_kind(trait, property);
}

static bool lists(const struct heddle_selector *list, const struct trait *trait,
                  const struct property *property)
{
    for_each_trait (other, list) {
        const struct property *found = other->set == trait->set && is_named(other, family_of(trait))
                                           ? find_property(other, property->name)
                                           : NULL;
        if (found && found->number == property->number)
            return true;
    }
    return false;
}

static uint64_t device_of(const struct heddle_selector *piece)
{
    return piece->device_number ? piece->device_number->number : 0;
}

static uint64_t device_meant(const struct heddle_selector *selector, const struct heddle_context *context)
{
    const struct heddle_selector *piece = selector->device_number ? selector : context->pieces;
    while (piece && !piece->has_target_device)
        piece = piece->next_piece;
    return piece ? device_of(piece) : 0;
}

static bool is_active(const struct heddle_context *context, uint64_t device, const struct trait *trait,
                      const struct property *property)
{
    if ((is_named(trait, "vendor") && strcmp(property->name, "llvm") == 0) ||
        (is_named(trait, "condition") && strcmp(property->name, TRUE_CONDITION) == 0))
        return true;
    if (is_named(trait, "condition") && strcmp(property->name, "0") == 0)
        return false;
    for (const struct heddle_selector *piece = context->pieces; piece; piece = piece->next_piece) {
        if (trait->set == SET_TARGET_DEVICE && !(piece->has_target_device && device_of(piece) == device))
            continue;
        if (trait->kind->form == FORM_DEVICE_NUMBER || lists(piece, trait, property))
            return true;
    }
    return false;
}

static bool clause_matches(const struct property *wanted, const struct property *given)
{
    if (!given || wanted->number == 0)
        return given;
    if (strcmp(wanted->name, SIMD_LENGTH) == 0)
        return given->number % wanted->number == 0;
    return given->number != 0 && wanted->number % given->number == 0;
}

static bool construct_matches(const struct trait *wanted, const struct trait *given, bool exactly)
{
    if (!is_named(given, family_of(wanted)))
        return false;
    for_each_property (clause, wanted) {
        const struct property *found = find_property(given, clause->name);
        if (exactly ? !found || found->number != clause->number : !clause_matches(clause, found))
            return false;
    }
    return true;
}

/* Gives each construct, from the last, the latest position that is left, which is the highest-valued match.
 * Positions count from 1. Returns the construct that finds none, or null. */
static const struct trait *place_all(const struct heddle_selector *selector,
                                     const struct heddle_context *context, size_t *positions)
{
    size_t position = context->construct_count;
    for (size_t i = selector->construct_count; i-- > 0; position--) {
        while (position > 0 &&
               !construct_matches(&selector->constructs[i], context->constructs[position - 1], false))
            position--;
        if (position == 0)
            return &selector->constructs[i];
        positions[i] = position;
    }
    return NULL;
}

/* The highest-valued match of as many as fit, for match_any. The others get position 0. */
static void place_some(const struct heddle_selector *selector, const struct heddle_context *context,
                       size_t *positions)
{
    size_t left = selector->construct_count;
    memset(positions, 0, left * sizeof *positions);
    for (size_t position = context->construct_count; position > 0; position--) {
        size_t i = left;
        while (i > 0 &&
               !construct_matches(&selector->constructs[i - 1], context->constructs[position - 1], false))
            i--;
        if (i > 0)
            positions[left = i - 1] = position;
    }
}

static bool has_construct(const struct heddle_context *context, const struct trait *wanted)
{
    for (size_t i = 0; i < context->construct_count; i++)
        if (construct_matches(wanted, context->constructs[i], false))
            return true;
    return false;
}

struct finding {
    const struct trait *trait;
    const struct property *property;
};

/* The first property that is active, or the first that is not. */
static struct finding find_first(const struct heddle_selector *selector, const struct heddle_context *context,
                                 bool active)
{
    uint64_t device = device_meant(selector, context);
    for_each_trait (trait, selector) {
        if (trait->set == SET_CONSTRUCT) {
            if (has_construct(context, trait) == active)
                return (struct finding){trait, NULL};
            continue;
        }
        for_each_property (property, trait)
            if (!is_neutral(trait, property) && is_active(context, device, trait, property) == active)
                return (struct finding){trait, property};
    }
    return (struct finding){0};
}

static bool refuse(FILE *why, struct finding finding, const char *reason)
{
    if (why && finding.trait) {
        fprintf(why, "%s={", set_names[finding.trait->set]);
        print_trait(why, finding.trait, finding.property);
        fputs("} ", why);
    }
    if (why)
        fputs(reason, why);
    return false;
}

bool selector_matches(const struct heddle_selector *selector, const struct heddle_context *context, FILE *why)
{
    struct finding finding = find_first(selector, context, selector->mode != MATCH_ALL);
    if (selector->mode == MATCH_ANY)
        return finding.trait || refuse(why, finding, "it has match_any, and none of its traits is active");
    if (finding.trait)
        return refuse(why, finding,
                      selector->mode == MATCH_NONE ? "is active, and it has match_none" : "is not active");
    size_t positions[HEDDLE_MAX_CONSTRUCTS];
    finding.trait = selector->mode == MATCH_ALL ? place_all(selector, context, positions) : NULL;
    return !finding.trait || refuse(why, finding, "does not come before the constructs that follow it");
}

static wide_int value_of(const struct trait *trait, size_t construct_count)
{
    if (trait->has_score)
        return trait->score;
    if (!trait->kind->weight || (trait->count == 1 && is_any_kind(trait, trait->properties)))
        return 0;
    return (wide_int)1 << (construct_count + trait->kind->weight - 1);
}

wide_int selector_score(const struct heddle_selector *selector, const struct heddle_context *context,
                        FILE *why)
{
    size_t positions[HEDDLE_MAX_CONSTRUCTS];
    if (selector->mode != MATCH_ALL || place_all(selector, context, positions))
        place_some(selector, context, positions);
    wide_int total = 1;
    for_each_trait (trait, selector) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): such a trait is among them */
        size_t position = trait->set == SET_CONSTRUCT ? positions[trait - selector->constructs] : 0;
        wide_int value = position ? (wide_int)1 << (position - 1) : value_of(trait, context->construct_count);
        total += value;
        if (!why || !value)
            continue;
        print_number(why, value);
        fprintf(why, " for %s", trait->kind->name);
        if (position)
            fprintf(why, " at position %zu", position);
        fputs(" + ", why);
    }
    if (why)
        fputc('1', why);
    return total;
}

bool is_subset(const struct heddle_selector *part, const struct heddle_selector *whole)
{
    size_t next = 0;
    for_each_trait (trait, part) {
        if (trait->set == SET_CONSTRUCT) {
            while (next < whole->construct_count && !construct_matches(trait, &whole->constructs[next], true))
                next++;
            if (next++ == whole->construct_count)
                return false;
            continue;
        }
        for_each_property (property, trait)
            if (!is_any_kind(trait, property) && !lists(whole, trait, property))
                return false;
    }
    return true;
}

bool heddle_selector_applies(const struct heddle_selector *selector, const struct heddle_context *context)
{
    return heddle_check_given(selector, "the selector") && heddle_check_given(context, "the context") &&
           selector_matches(selector, context, NULL);
}
