/* Chance, text and scopes. */
#include "generator.h"

#include <stdarg.h>
#include <string.h>

#define STB_DS_IMPLEMENTATION
#include <stb/stb_ds.h>

#include "base/error.h"

/* SplitMix64 (Steele, Lea and Flood, 2014), so that a seed means the same under every C library. */
uint64_t random_word(struct generator *g)
{
    uint64_t word = g->random += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

int below(struct generator *g, int limit)
{
    return (int)((random_word(g) >> 32) * (uint64_t)limit >> 32);
}

int between(struct generator *g, int low, int high)
{
    return low + below(g, high - low + 1);
}

bool chance(struct generator *g, int percent)
{
    return below(g, 100) < percent;
}

bool wins_draw(struct generator *g, int weight, int *total)
{
    *total += weight;
    return below(g, *total) < weight;
}

bool has(const struct generator *g, unsigned features)
{
    return (g->features & features) == features;
}

static const char *text_of_list(struct generator *g, const char *format, va_list arguments)
{
    char *result;
    if (vasprintf(&result, format, arguments) < 0)
        heddle_die("there is no memory for a generated kernel.");
    arrput(g->strings, result);
    return result;
}

const char *text(struct generator *g, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *result = text_of_list(g, format, arguments);
    va_end(arguments);
    return result;
}

void free_texts(struct generator *g)
{
    while (arrlen(g->strings) > 0)
        free(arrpop(g->strings));
    arrfree(g->strings);
}

const char *new_name(struct generator *g, const char *stem)
{
    return text(g, "%s_%d", stem, ++g->names);
}

void line(struct generator *g, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *content = text_of_list(g, format, arguments);
    va_end(arguments);

    struct function *function = &g->function;
    function->indent -= content[0] == '}';
    if (!function->muted)
        fprintf(function->text, "%*s%s\n", content[0] == '#' ? 0 : 4 * function->indent, "", content);
    function->indent += content[strlen(content) - 1] == '{';
}

struct variable *add_variable(struct generator *g, struct variable variable)
{
    if (g->variable_count == MAX_VARIABLES)
        heddle_die("%s has over %d variables in scope. Raise MAX_VARIABLES.", g->prefix, MAX_VARIABLES);
    variable.region = g->region.id;
    g->variables[g->variable_count] = variable;
    return &g->variables[g->variable_count++];
}

/* Variables that statements compute count for more than the ids and arguments, which are many. */
struct variable *pick_variable(struct generator *g, enum spread spread, variable_filter *accept)
{
    struct variable *choice = NULL;
    int total = 0;
    for (int i = g->function.first_variable; i < g->variable_count; i++) {
        struct variable *variable = &g->variables[i];
        if (variable->spread > spread || !accept(g, variable))
            continue;
        int weight = (variable->constant ? 1 : 3) * (variable->spread == spread ? 3 : 1);
        if (wins_draw(g, weight, &total))
            choice = variable;
    }
    return choice;
}

struct region new_region(struct generator *g, enum company company, const char *mask)
{
    return company == ALONE ? (struct region){0} : (struct region){++g->names, company, mask};
}
