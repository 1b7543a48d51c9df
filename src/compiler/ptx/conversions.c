/* PTX's mov and cvt. */
#include "compiler/ptx/lowering.h"

static void lower_move(struct lowering *ptx, int variant)
{
    (void)variant;
    struct ptx_type type = take_type(ptx, ANY_NUMBER | KIND_PREDICATE);
    const struct ptx_term *from[MOST_ELEMENTS], *to[MOST_ELEMENTS];
    unsigned sources = take_elements(ptx, 1, from), results = take_elements(ptx, 0, to),
             bits = width_of(type);
    if (bits % sources || bits % results)
        refuse(ptx, "its vector does not divide a .%s", type.name);
    struct ptx_type part =
        sources == 1 ? type : (struct ptx_type){type.name, KIND_BITS, bits / sources, 1, 0, 0};
    LLVMValueRef parts[MOST_ELEMENTS];
    for (unsigned i = 0; i < sources; i++)
        parts[i] = read_term(ptx, from[i], part);
    LLVMValueRef whole = join(ptx, parts, sources);
    for (unsigned i = 0; i < results; i++)
        write_term(ptx, to[i], part_of(ptx, whole, bits / results, i), false);
}

/* The first source goes above the second, and what is left of the word comes from the third. */
static void lower_pack(struct lowering *ptx)
{
    struct ptx_type to = take_scalar(ptx, KIND_SIGNED | KIND_UNSIGNED | KIND_TINY, 2, HALF_BITS);
    take_one(ptx, "sat");
    take_one(ptx, "s32");
    LLVMValueRef parts[2];
    for (int i = 0; i < 2; i++)
        parts[i] = saturate(ptx, read_word(ptx, 2 - i), true, to.bits, is_signed_type(to));
    LLVMValueRef result = resize(ptx, join(ptx, parts, 2), WORD_BITS, false);
    if (to.bits < HALF_BITS && take(ptx, "b32"))
        result = combine(ptx, result, LLVMOr, combine_with(ptx, read_word(ptx, 3), LLVMShl, 2LL * to.bits));
    write_result(ptx, result);
}

struct conversion {
    struct ptx_type to, from;
    int rounding, whole_rounding; /* -1 where there is none */
    bool flushes, saturates, rectifies, stays_finite;
};

static enum heddle_rounding rounding_of(const struct conversion *conversion)
{
    return conversion->rounding < 0 ? HEDDLE_ROUND_NEAREST : conversion->rounding;
}

static const char *integer_name(struct ptx_type type)
{
    if (type.bits == LONG_BITS)
        return is_signed_type(type) ? "ll" : "ull";
    return is_signed_type(type) ? "int" : "uint";
}

/* It is a double, and exact, unless this is the only rounding. */
static LLVMValueRef real_of_integer(struct lowering *ptx, const struct conversion *conversion,
                                    LLVMValueRef value)
{
    struct ptx_type to = conversion->to, from = conversion->from;
    LLVMContextRef context = ptx->compilation->context;
    bool is_long = from.bits == LONG_BITS, is_single = to.bits == WORD_BITS;
    if (is_long && to.bits < WORD_BITS && to.exponent_bits == BYTE_BITS)
        refuse(ptx, "Heddle does not convert .%s to .%s", from.name, to.name);
    value = resize(ptx, value, is_long ? LONG_BITS : WORD_BITS, is_signed_type(from));
    return call_named(ptx, is_single ? LLVMFloatTypeInContext(context) : LLVMDoubleTypeInContext(context),
                      VALUES(value), "__nv_%s2%s_%s", integer_name(from), is_single ? "float" : "double",
                      rounding_suffix(is_single || is_long ? rounding_of(conversion) : HEDDLE_ROUND_NEAREST));
}

/* It saturates. A NaN gives 0, or only the top bit if either type has 64 bits. */
static LLVMValueRef integer_of_real(struct lowering *ptx, const struct conversion *conversion,
                                    LLVMValueRef real)
{
    struct ptx_type to = conversion->to;
    bool is_double = conversion->from.bits == LONG_BITS;
    if (conversion->whole_rounding < 0)
        refuse(ptx, "it needs one of these modifiers: rni rzi rmi rpi");
    LLVMValueRef whole = call_named(ptx, to.bits == LONG_BITS ? ptx->compilation->i64 : ptx->compilation->i32,
                                    VALUES(real), "__nv_%s2%s_%s", is_double ? "double" : "float",
                                    integer_name(to), rounding_suffix(conversion->whole_rounding));
    whole = saturate(ptx, whole, is_signed_type(to), to.bits, is_signed_type(to));
    if (!is_double || to.bits >= WORD_BITS)
        return whole;
    return choose(ptx, LLVMBuildFCmp(ptx->builder, LLVMRealUNO, real, real, ""),
                  number(ptx, to.bits, 1LL << (to.bits - 1)), whole);
}

static LLVMValueRef convert(struct lowering *ptx, const struct conversion *conversion, LLVMValueRef value)
{
    static const char *const to_whole[] = {"llvm.rint", "llvm.trunc", "llvm.floor", "llvm.ceil"};
    struct ptx_type to = conversion->to, from = conversion->from;
    if (from.kind != KIND_REAL && to.kind != KIND_REAL)
        return conversion->saturates ? saturate(ptx, value, is_signed_type(from), to.bits, is_signed_type(to))
                                     : resize(ptx, value, to.bits, is_signed_type(from));
    if (from.kind == KIND_REAL && from.bits == WORD_BITS && conversion->flushes)
        value = flush_subnormal(ptx, value, from);
    LLVMValueRef real =
        from.kind == KIND_REAL ? to_real(ptx, value, from) : real_of_integer(ptx, conversion, value);
    if (to.kind != KIND_REAL)
        return integer_of_real(ptx, conversion, real);
    if (conversion->whole_rounding >= 0)
        real = emit_intrinsic(ptx->compilation, to_whole[conversion->whole_rounding], LLVMTypeOf(real),
                              VALUES(real));
    real = conversion->saturates   ? clamp_to_unit(ptx, real)
           : conversion->rectifies ? rectify(ptx, real)
                                   : real;
    value = from_real(ptx, real, to, rounding_of(conversion), conversion->stays_finite);
    return to.bits == WORD_BITS && conversion->flushes ? flush_subnormal(ptx, value, to) : value;
}

static void lower_conversion(struct lowering *ptx, int variant)
{
    (void)variant;
    if (take(ptx, "pack")) {
        lower_pack(ptx);
        return;
    }
    struct conversion conversion = {.to = take_type(ptx, KIND_SIGNED | KIND_UNSIGNED | KIND_REAL)};
    conversion.from = take_type(ptx, KIND_SIGNED | KIND_UNSIGNED | KIND_REAL);
    struct ptx_type to = conversion.to, from = conversion.from;
    bool is_narrow = to.kind == KIND_REAL && to.fraction_bits < HALF_BITS;
    conversion.rounding = take_any(ptx, is_narrow ? "rn rz rm rp rna" : "rn rz rm rp");
    conversion.whole_rounding = take_any(ptx, "rni rzi rmi rpi");
    conversion.flushes = take(ptx, "ftz");
    conversion.saturates = take(ptx, "sat");
    conversion.rectifies = to.kind == KIND_REAL && take(ptx, "relu");
    conversion.stays_finite = is_narrow && take(ptx, "satfinite");
    if (from.count > to.count)
        refuse(ptx, "a pair cannot become one value");
    LLVMValueRef parts[2];
    for (unsigned i = 0; i < to.count; i++)
        parts[i] = convert(ptx, &conversion,
                           from.count == to.count ? part_of(ptx, read_as(ptx, 1, from), from.bits, i)
                                                  : read_as(ptx, 2 - (int)i, from));
    write_term(ptx, take_operand(ptx, 0), join(ptx, parts, to.count), is_signed_type(to));
}

const struct instruction conversion_instructions[] = {
    {"mov", lower_move, 0}, {"cvt", lower_conversion, 0}, {0}};
