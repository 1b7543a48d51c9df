/* Selectors and contexts once they are parsed. */
#ifndef HEDDLE_CONTEXT_TRAITS_H
#define HEDDLE_CONTEXT_TRAITS_H

#include <heddle/context.h>

#include <stdint.h>
#include <stdio.h>

/* Constants stay below 2^CONSTANT_BITS and weights below 2^(HEDDLE_MAX_CONSTRUCTS + 3), so no sum wraps. */
enum { CONSTANT_BITS = 255 };
typedef _BitInt(512) wide_int;

enum trait_set { SET_CONSTRUCT, SET_DEVICE, SET_TARGET_DEVICE, SET_IMPLEMENTATION, SET_USER };

/* What stands in a trait's parentheses. */
enum trait_form {
    FORM_NOTHING,
    FORM_NAMES,
    FORM_SIMD_CLAUSES,
    FORM_REQUIREMENTS,
    FORM_REQUIREMENT, /* nothing, as the trait is itself a clause of `requires` */
    FORM_CONDITION,
    FORM_DEVICE_NUMBER,
};

struct trait_kind {
    const char *name;
    unsigned sets; /* a bit for each that may have it */
    enum trait_form form;
    const char *family;        /* kinds that spell the same properties in two ways share this; else null */
    const char *const *values; /* the only names that it takes, or null */
    int weight;                /* 1 for kind, 2 for arch, 3 for isa, else 0 */
    bool is_for_contexts_only;
};

/* Both lists end with a null name. */
extern const char *const set_names[];
extern const struct trait_kind trait_kinds[];
extern const char *const memory_orders[];

#define TRUE_CONDITION "1"
#define SIMD_LENGTH "simdlen"
#define SIMD_ALIGNED "aligned" /* then the variable in parentheses */

struct property {
    const char *name; /* a clause is one property for each variable that it names */
    uint64_t number;  /* of simdlen, aligned and device_num; 0 for an `aligned` with none */
};

struct trait {
    const struct trait_kind *kind;
    enum trait_set set;
    bool has_score;
    wide_int score;
    const struct property *properties;
    size_t count;
};

enum match_mode { MATCH_ALL, MATCH_ANY, MATCH_NONE };

/* Also one piece of a context. */
struct heddle_selector {
    struct trait *traits; /* as written, so those of one set are together */
    size_t count;
    const struct trait *constructs; /* the part of `traits` that is the construct set */
    size_t construct_count;
    enum match_mode mode;
    bool has_target_device;
    const struct property *device_number; /* or null */

    struct property *properties;
    char *names;
    struct heddle_selector *next_piece;
};

struct heddle_context {
    struct heddle_selector *pieces;
    const struct trait *constructs[HEDDLE_MAX_CONSTRUCTS];
    size_t construct_count;
};

#define for_each_trait(item, selector)                                                                     \
    for (const struct trait *(item) = (selector)->traits; (item) < (selector)->traits + (selector)->count; \
         (item)++)
#define for_each_property(item, trait)                                                                       \
    for (const struct property *(item) = (trait)->properties; (item) < (trait)->properties + (trait)->count; \
         (item)++)

static inline const char *family_of(const struct trait *trait)
{
    return trait->kind->family ? trait->kind->family : trait->kind->name;
}

/* parse.c */
struct heddle_selector *parse_traits(const char *text, bool is_context);

/* print.c */
void print_number(FILE *stream, wide_int number);
/* With only that property, if one is given. */
void print_trait(FILE *stream, const struct trait *trait, const struct property *only);
void print_selector(FILE *stream, const struct heddle_selector *selector);

/* match.c. Where a stream is given, it says which trait failed, or what the score is made of. */
bool selector_matches(const struct heddle_selector *selector, const struct heddle_context *context,
                      FILE *why);
wide_int selector_score(const struct heddle_selector *selector, const struct heddle_context *context,
                        FILE *why);
bool is_subset(const struct heddle_selector *part, const struct heddle_selector *whole);

#endif
