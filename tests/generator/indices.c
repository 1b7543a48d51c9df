/* Index arithmetic as people write it: sums of ids with small strides, in signed, unsigned and narrow types.
 * A vectorizer has to prove such accesses contiguous, so many here nearly are. Ranges are tracked, which lets
 * signed arithmetic stay signed without ever overflowing. */
#include <stdlib.h>

#include "generator.h"
#include "sizes.h"

struct index {
    const char *text;
    int limit; /* the value is in [0, limit) */
};

const char *pick_index_type(struct generator *g)
{
    return ONE_OF(g, "int", "int", "unsigned", "size_t", "long");
}

static bool is_index(const struct generator *g, const struct variable *variable)
{
    (void)g;
    return variable->limit > 0;
}

static struct index pick_term(struct generator *g, enum spread spread, const char *type)
{
    const struct variable *variable = pick_variable(g, spread, is_index);
    struct index term = {text(g, "(%s)%s", type, variable->name), variable->limit};
    int divisor = chance(g, 50) ? 1 << between(g, 1, 6) : chance(g, 50) ? g->block[0] : between(g, 3, 40);
    switch (below(g, 13)) {
    case 0:
        return (struct index){text(g, "(%s / %d)", term.text, divisor), (term.limit - 1) / divisor + 1};
    case 1:
        return (struct index){text(g, "(%s %% %d)", term.text, divisor), divisor};
    case 2:
        return (struct index){text(g, "(%s %s (%s)(small + 1))", term.text, ONE_OF(g, "/", "%"), type),
                              term.limit};
    case 3:
        return (struct index){text(g, "(%s %s %d)", term.text, ONE_OF(g, "^", "|", "&"), divisor - 1),
                              term.limit + divisor};
    case 4: {
        const char *bits = ONE_OF(g, "1 << small", "(1 << small) - 1", "32 * small", "32 * small + 31", "96");
        return (struct index){
            text(g, chance(g, 50) ? "(%s ^ (%s)(%s))" : "(%s & (%s)(%s))", term.text, type, bits),
            term.limit + 256};
    }
    default:
        return term;
    }
}

static struct index affine(struct generator *g, enum spread spread)
{
    static const int strides[] = {1, 1, 1, 1, 1, 1, -1, -1, 0, 2, 2, 3, 4, -2};
    const char *type = pick_index_type(g);
    const char *sum = "";
    int offset = chance(g, 50) ? 0 : below(g, 40);
    int limit = offset + 1;
    for (int count = between(g, 1, 2 + chance(g, 25)); count > 0; count--) {
        struct index term = pick_term(g, count == 1 || chance(g, 40) ? spread : UNIFORM, type);
        int stride = strides[below(g, COUNT(strides))];
        if (count > 1 && term.limit < 64 && chance(g, 40))
            stride = g->block[0] + below(g, 2);
        int span = abs(stride) * (term.limit - 1);
        limit += span;
        offset += stride < 0 ? span : 0;
        const char *factor = stride == 0 ? "zero * " : abs(stride) == 1 ? "" : text(g, "%d * ", abs(stride));
        sum = text(g, "%s %c %s%s", sum, stride < 0 ? '-' : '+', factor, term.text);
    }
    return (struct index){text(g, "(%d%s)", offset, sum), limit};
}

/* `index` moved so that it passes `edge` somewhere in its range, in modular arithmetic. */
static const char *across(struct generator *g, struct index index, unsigned edge)
{
    unsigned before = (unsigned)below(g, index.limit < 100 ? index.limit : 100);
    const char *shift = chance(g, 30) ? " + small" : "";
    return text(g, "(0x%xu + (u32)%s%s)", edge - before, index.text, shift);
}

static struct index wrap(struct generator *g, struct index index, enum type type)
{
    int range = 1 << type_bits(type);
    int edge = is_signed(type) ? range / 2 : range;
    const char *wrapped = text(g, "(%s)%s", type_name(type), across(g, index, (unsigned)edge));
    return (struct index){is_signed(type) ? text(g, "(%s + %d)", wrapped, edge) : wrapped, range};
}

const char *index_below(struct generator *g, int limit, enum spread spread)
{
    if (chance(g, 10))
        return text(g, "%d", below(g, limit));
    if (chance(g, 12))
        return text(g, "(%s %% %du)", operand(g, U32, spread), limit);
    struct index index = affine(g, spread);
    if (has(g, WRAPPING) && limit >= 256 && chance(g, 30))
        index = wrap(g, index, below(g, limit >= 65536 ? I32 : I16));
    if (index.limit <= limit)
        return index.text;
    if (chance(g, 25))
        return text(g, "(%s < %d ? %s : %d)", index.text, limit, index.text, limit - 1);
    return text(g, "(%s %% %d)", index.text, limit);
}

struct value index_value(struct generator *g, enum spread spread)
{
    struct index index = affine(g, spread);
    if (!has(g, WRAPPING) || chance(g, 50))
        return (struct value){text(g, "(i32)%s", index.text), I32};
    if (chance(g, 50))
        return (struct value){text(g, "(i32)%s", wrap(g, index, below(g, I32)).text), I32};
    /* Halving brings the bits that the extension made into the half that every type keeps. */
    bool is_unsigned = chance(g, 50);
    const char *narrow = across(g, index, is_unsigned ? 0 : 1U << 31);
    return (struct value){text(g, "((i64)%s%s / 2)", is_unsigned ? "" : "(i32)", narrow), I64};
}

const char *index_condition(struct generator *g, enum spread spread)
{
    if (spread == VARYING && chance(g, 25))
        return ONE_OF(g, "id < count", "thread == 0", "thread != small", "tx < small", "thread / 32 == 1",
                      "thread < 32", "ty % 2 == 0", "thread % 32 < 16");
    struct index index = affine(g, spread);
    if (has(g, WRAPPING) && chance(g, 25)) {
        enum type type = below(g, I64);
        unsigned half = 1U << (type_bits(type) - 1);
        const char *wrapped = across(g, index, is_signed(type) ? half : 2 * half);
        return text(g, "(%s)%s < %d", type_name(type), wrapped, between(g, 1, 60));
    }
    if (chance(g, 30)) {
        int modulus = between(g, 2, 5);
        return text(g, "%s %% %d == %d", index.text, modulus, below(g, modulus));
    }
    return text(g, "%s %s %d", index.text, ONE_OF(g, "<", "<", ">=", ">", "!="), below(g, index.limit));
}

/* `far` has 2^32 elements, of which only both ends are there. */
static struct value load_far(struct generator *g, struct index index)
{
    if (chance(g, 50))
        return (struct value){text(g, "far[%s]", across(g, index, 0)), U32};
    return (struct value){text(g, "(far + 0x80000000)[(i32)%s]", across(g, index, 1U << 31)), U32};
}

struct value load_input(struct generator *g, enum spread spread)
{
    if (has(g, WRAPPING) && chance(g, 20)) {
        struct index index = affine(g, spread);
        if (index.limit + SMALL_LIMIT < INPUT_LENGTH)
            return load_far(g, index);
    }
    enum type type = pick_type(g);
    const char *pool = text(g, "((const %s *)words)", type_name(type));
    if (is_float(type))
        pool = type == F32 ? "floats" : "doubles";
    return (struct value){text(g, "%s[%s]", pool, index_below(g, INPUT_LENGTH, spread)), type};
}

/* Each of these traps in a lane that should not have run it. */
struct value load_guarded(struct generator *g, enum spread spread)
{
    struct index index = affine(g, spread);
    int edge = 1 + below(g, index.limit < INPUT_LENGTH ? index.limit : INPUT_LENGTH);
    const char *i = index.text;
    switch (below(g, 5)) {
    case 0:
        return (struct value){text(g, "((int)%s < zero ? far[0x80000000 + small] : 5)", i), U32};
    case 1:
        return (struct value){text(g, "((int)%s < zero ? count / zero : count)", i), I32};
    case 2:
        if (index.limit <= INPUT_LENGTH)
            return (struct value){text(g, "(%s >= %d ? far[%s - %d] : 7)", i, edge, i, edge), U32};
        return (struct value){0};
    default:
        return (struct value){text(g, "(%s < %d ? (far + 0x100000000 - %d)[%s] : 9)", i, edge, edge, i), U32};
    }
}
