/* The words after an opcode, types among them. */
#include <stdarg.h>
#include <string.h>

#include "compiler/ptx/lowering.h"

// clang-format off
#define INTEGERS(bits) \
    {"b" #bits, KIND_BITS, bits, 1, 0, 0}, {"u" #bits, KIND_UNSIGNED, bits, 1, 0, 0}, {"s" #bits, KIND_SIGNED, bits, 1, 0, 0}
#define REALS(name, bits, exponent, fraction) \
    {name, KIND_REAL, bits, 1, exponent, fraction}, {name "x2", KIND_REAL, bits, 2, exponent, fraction}
static const struct ptx_type types[] = {
    INTEGERS(8), INTEGERS(16), INTEGERS(32), INTEGERS(64),
    REALS("e4m3", 8, 4, 3), REALS("e5m2", 8, 5, 2), REALS("f16", 16, 5, 10), REALS("bf16", 16, 8, 7),
    {"tf32", KIND_REAL, 32, 1, 8, 10}, {"f32", KIND_REAL, 32, 1, 8, 23}, {"f64", KIND_REAL, 64, 1, 11, 52},
    {"u4", KIND_TINY | KIND_UNSIGNED, 4, 1, 0, 0}, {"s4", KIND_TINY | KIND_SIGNED, 4, 1, 0, 0},
    {"u2", KIND_TINY | KIND_UNSIGNED, 2, 1, 0, 0}, {"s2", KIND_TINY | KIND_SIGNED, 2, 1, 0, 0},
    {"b128", KIND_BITS, 128, 1, 0, 0}, {"pred", KIND_PREDICATE, 1, 1, 0, 0},
};
// clang-format on

void refuse(struct lowering *ptx, const char *format, ...)
{
    char reason[200];
    va_list values;
    va_start(values, format);
    vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    struct ptx_text source = ptx->statement ? ptx->statement->source : ptx->program.error_source;
    ptx->refusal = format_text("(\"%.*s\"): %s", source.length, source.start ? source.start : "", reason);
    longjmp(ptx->escape, 1);
}

static int index_among(const char *choices, struct ptx_text word)
{
    for (int index = 0; *choices; index++) {
        size_t length = strcspn(choices, " ");
        if ((size_t)word.length == length && memcmp(word.start, choices, length) == 0)
            return index;
        choices += length + (choices[length] == ' ');
    }
    return PTX_NONE;
}

int take_any(struct lowering *ptx, const char *choices)
{
    for (int i = 0; i < ptx->statement->modifier_count; i++) {
        int index =
            ptx->modifiers_taken >> i & 1 ? PTX_NONE : index_among(choices, ptx->statement->modifiers[i]);
        if (index != PTX_NONE) {
            ptx->modifiers_taken |= 1U << i;
            return index;
        }
    }
    return PTX_NONE;
}

bool take(struct lowering *ptx, const char *modifier)
{
    return take_any(ptx, modifier) != PTX_NONE;
}

int take_one(struct lowering *ptx, const char *choices)
{
    int index = take_any(ptx, choices);
    if (index < 0)
        refuse(ptx, "Heddle has it only with one of these modifiers: %s", choices);
    return index;
}

static const struct ptx_type *find_type(struct ptx_text name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (ptx_text_is(name, types[i].name))
            return &types[i];
    return NULL;
}

struct ptx_type type_named(const char *name)
{
    return *find_type((struct ptx_text){name, (int)strlen(name)});
}

struct ptx_type take_type(struct lowering *ptx, unsigned kinds)
{
    for (int i = 0; i < ptx->statement->modifier_count; i++) {
        const struct ptx_type *type = find_type(ptx->statement->modifiers[i]);
        if (!type || ptx->modifiers_taken >> i & 1)
            continue;
        if (type->kind & ~kinds)
            refuse(ptx, "Heddle does not have it for .%s", type->name);
        ptx->modifiers_taken |= 1U << i;
        return *type;
    }
    refuse(ptx, "it needs a type that Heddle has");
}

struct ptx_type take_scalar(struct lowering *ptx, unsigned kinds, unsigned least, unsigned most)
{
    struct ptx_type type = take_type(ptx, kinds);
    if (type.count != 1 || type.bits < least || type.bits > most)
        refuse(ptx, "Heddle does not have it for .%s", type.name);
    return type;
}

bool has_real_type(const struct lowering *ptx)
{
    for (int i = 0; i < ptx->statement->modifier_count; i++) {
        const struct ptx_type *type = find_type(ptx->statement->modifiers[i]);
        if (type && type->kind == KIND_REAL)
            return true;
    }
    return false;
}

bool take_space(struct lowering *ptx)
{
    int space = take_any(ptx, "shared shared::cta global local const");
    return space == 0 || space == 1;
}

/* Every scope is the whole system here. */
LLVMAtomicOrdering take_order(struct lowering *ptx, LLVMAtomicOrdering otherwise)
{
    static const LLVMAtomicOrdering orders[] = {LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingAcquire,
                                                LLVMAtomicOrderingRelease, LLVMAtomicOrderingAcquireRelease};
    take_any(ptx, "cta cluster gpu sys");
    int order = take_any(ptx, "relaxed acquire release acq_rel");
    return order < 0 ? otherwise : orders[order];
}
