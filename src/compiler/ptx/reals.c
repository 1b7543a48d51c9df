/* PTX's arithmetic on reals. The device library rounds, and an instruction that may approximate is exact. */
#include "compiler/ptx/lowering.h"

const char *rounding_suffix(enum heddle_rounding rounding)
{
    static const char *const suffixes[] = {"rn", "rz", "rd", "ru", "rn"};
    return suffixes[rounding];
}

static LLVMTypeRef real_type(struct lowering *ptx, bool is_double)
{
    return is_double ? LLVMDoubleTypeInContext(ptx->compilation->context)
                     : LLVMFloatTypeInContext(ptx->compilation->context);
}

LLVMValueRef to_real(struct lowering *ptx, LLVMValueRef bits, struct ptx_type type)
{
    if (type.bits >= WORD_BITS)
        return LLVMBuildBitCast(ptx->builder, bits, real_type(ptx, type.bits == LONG_BITS), "");
    return call_named(ptx, real_type(ptx, false),
                      VALUES(resize(ptx, bits, WORD_BITS, false), number(ptx, WORD_BITS, type.exponent_bits),
                             number(ptx, WORD_BITS, type.fraction_bits)),
                      "__heddle_ptx_widen");
}

LLVMValueRef from_real(struct lowering *ptx, LLVMValueRef real, struct ptx_type type,
                       enum heddle_rounding rounding, bool stays_finite)
{
    bool is_double = LLVMTypeOf(real) == real_type(ptx, true);
    if (type.bits == LONG_BITS)
        return as_bits(ptx, LLVMBuildFPCast(ptx->builder, real, real_type(ptx, true), ""));
    unsigned unused_bits = type.bits - 1 - type.exponent_bits - type.fraction_bits;
    if (type.bits == WORD_BITS && !unused_bits)
        return as_bits(ptx, is_double ? call_named(ptx, real_type(ptx, false), VALUES(real),
                                                   "__nv_double2float_%s", rounding_suffix(rounding))
                                      : real);
    LLVMValueRef bits = call_named(
        ptx, ptx->compilation->i32,
        VALUES(real, number(ptx, WORD_BITS, type.exponent_bits), number(ptx, WORD_BITS, type.fraction_bits),
               number(ptx, WORD_BITS, rounding), number(ptx, WORD_BITS, stays_finite)),
        "__heddle_ptx_narrow_%s", is_double ? "double" : "float");
    return resize(ptx, combine_with(ptx, bits, LLVMShl, unused_bits), type.bits, false);
}

static int64_t sign_bit(struct ptx_type type)
{
    return (int64_t)(1ULL << (type.bits - 1));
}

static LLVMValueRef magnitude_of(struct lowering *ptx, LLVMValueRef bits, struct ptx_type type)
{
    return combine_with(ptx, bits, LLVMAnd, ~sign_bit(type));
}

static int64_t least_normal(struct ptx_type type)
{
    return 1LL << (type.bits - 1 - type.exponent_bits);
}

static int64_t infinity_of(struct ptx_type type)
{
    return (int64_t)((uint64_t)sign_bit(type) - (uint64_t)least_normal(type));
}

static LLVMValueRef is_nan(struct lowering *ptx, LLVMValueRef bits, struct ptx_type type)
{
    return compare_with(ptx, magnitude_of(ptx, bits, type), LLVMIntUGT, infinity_of(type));
}

LLVMValueRef flush_subnormal(struct lowering *ptx, LLVMValueRef bits, struct ptx_type type)
{
    LLVMValueRef is_small = compare_with(ptx, magnitude_of(ptx, bits, type), LLVMIntULT, least_normal(type));
    return choose(ptx, is_small, combine_with(ptx, bits, LLVMAnd, sign_bit(type)), bits);
}

static LLVMValueRef keep_if(struct lowering *ptx, LLVMValueRef real, LLVMRealPredicate relation, double bound)
{
    LLVMValueRef limit = LLVMConstReal(LLVMTypeOf(real), bound);
    return choose(ptx, LLVMBuildFCmp(ptx->builder, relation, real, limit, ""), real, limit);
}

LLVMValueRef clamp_to_unit(struct lowering *ptx, LLVMValueRef real)
{
    return keep_if(ptx, keep_if(ptx, real, LLVMRealOGT, 0), LLVMRealOLT, 1);
}

LLVMValueRef rectify(struct lowering *ptx, LLVMValueRef real)
{
    return keep_if(ptx, real, LLVMRealUGT, 0);
}

enum operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    FUSE,
    RECIPROCAL,
    ROOT,
    /* These have no rounding mode. */
    INVERSE_ROOT,
    SINE,
    COSINE,
    LOGARITHM,
    POWER,
    TANH
};

static const struct {
    const char *name; /* in the device library */
    unsigned inputs;
} operations[] = {{"add", 2},   {"sub", 2}, {"mul", 2}, {"div", 2},  {"fma", 3},  {"rcp", 1}, {"sqrt", 1},
                  {"rsqrt", 1}, {"sin", 1}, {"cos", 1}, {"log2", 1}, {"exp2", 1}, {"tanh", 1}};

/* A float has digits enough for a second rounding to 16 bits, except after a fused operation. */
static LLVMValueRef operate(struct lowering *ptx, enum operation operation, enum heddle_rounding rounding,
                            struct ptx_type type, LLVMValueRef *reals)
{
    const char *name = operations[operation].name;
    unsigned count = operations[operation].inputs;
    bool is_double = type.bits == LONG_BITS;
    LLVMTypeRef result = real_type(ptx, is_double);
    if (operation == FUSE && type.bits < WORD_BITS)
        return call_named(ptx, real_type(ptx, true), reals, count, "__heddle_ptx_fuse_to_odd");
    if (operation == FUSE)
        return call_named(ptx, result, reals, count, "__nv_fma%s_%s", is_double ? "" : "f",
                          rounding_suffix(rounding));
    if (operation >= INVERSE_ROOT)
        return call_named(ptx, result, reals, count, "__nv_%s%s", name, is_double ? "" : "f");
    return call_named(ptx, result, reals, count, "__nv_%c%s_%s", is_double ? 'd' : 'f', name,
                      rounding_suffix(rounding));
}

LLVMValueRef add_reals(struct lowering *ptx, LLVMValueRef first, LLVMValueRef second, struct ptx_type type)
{
    LLVMValueRef sums[2];
    for (unsigned i = 0; i < type.count; i++) {
        LLVMValueRef reals[] = {to_real(ptx, part_of(ptx, first, type.bits, i), type), NULL};
        reals[1] = to_real(ptx, part_of(ptx, second, type.bits, i), type);
        sums[i] = from_real(ptx, operate(ptx, ADD, HEDDLE_ROUND_NEAREST, type, reals), type,
                            HEDDLE_ROUND_NEAREST, false);
    }
    return join(ptx, sums, type.count);
}

static struct ptx_type take_real(struct lowering *ptx)
{
    struct ptx_type type = take_type(ptx, KIND_REAL);
    if (type.bits < HALF_BITS || type.bits != 1 + type.exponent_bits + type.fraction_bits)
        refuse(ptx, ".%s has no arithmetic", type.name);
    return type;
}

static LLVMValueRef read_part(struct lowering *ptx, int index, struct ptx_type type, unsigned part,
                              bool flushes)
{
    LLVMValueRef bits = part_of(ptx, read_as(ptx, index, type), type.bits, part);
    return flushes ? flush_subnormal(ptx, bits, type) : bits;
}

static void lower_arithmetic(struct lowering *ptx, int operation)
{
    struct ptx_type type = take_real(ptx);
    int rounding = take_any(ptx, type.bits < WORD_BITS || operation >= INVERSE_ROOT ? "rn" : "rn rz rm rp");
    if (rounding < 0) {
        take_any(ptx, "approx full");
        rounding = HEDDLE_ROUND_NEAREST;
    }
    bool flushes = take(ptx, "ftz"), saturates = take(ptx, "sat"), rectifies = take(ptx, "relu");
    LLVMValueRef results[2];
    for (unsigned part = 0; part < type.count; part++) {
        LLVMValueRef reals[3];
        for (unsigned i = 0; i < operations[operation].inputs; i++)
            reals[i] = to_real(ptx, read_part(ptx, 1 + (int)i, type, part, flushes), type);
        LLVMValueRef real = operate(ptx, operation, rounding, type, reals);
        real = saturates ? clamp_to_unit(ptx, real) : rectifies ? rectify(ptx, real) : real;
        results[part] = from_real(ptx, real, type, rounding, false);
        if (flushes)
            results[part] = flush_subnormal(ptx, results[part], type);
    }
    write_result(ptx, join(ptx, results, type.count));
}

enum { NEGATE, ABSOLUTE, COPY_SIGN };

static void lower_sign(struct lowering *ptx, int variant)
{
    struct ptx_type type = take_real(ptx);
    bool flushes = take(ptx, "ftz");
    LLVMValueRef results[2];
    for (unsigned part = 0; part < type.count; part++) {
        LLVMValueRef bits = read_part(ptx, 1, type, part, flushes);
        if (variant == COPY_SIGN) {
            LLVMValueRef magnitude = magnitude_of(ptx, read_part(ptx, 2, type, part, flushes), type);
            results[part] = combine(ptx, magnitude, LLVMOr, combine_with(ptx, bits, LLVMAnd, sign_bit(type)));
        } else {
            results[part] = variant == NEGATE ? combine_with(ptx, bits, LLVMXor, sign_bit(type))
                                              : magnitude_of(ptx, bits, type);
        }
    }
    write_result(ptx, join(ptx, results, type.count));
}

/* Signed integers in the order of the reals, with -0 below +0. */
static LLVMValueRef rank_of(struct lowering *ptx, LLVMValueRef bits, struct ptx_type type)
{
    return combine(ptx, bits, LLVMXor,
                   magnitude_of(ptx, combine_with(ptx, bits, LLVMAShr, type.bits - 1), type));
}

static void lower_extreme(struct lowering *ptx, int wins)
{
    struct ptx_type type = take_real(ptx);
    bool flushes = take(ptx, "ftz"), keeps_nan = take(ptx, "NaN"),
         mixes_signs = take(ptx, "xorsign") && take(ptx, "abs");
    LLVMValueRef results[2];
    for (unsigned part = 0; part < type.count; part++) {
        LLVMValueRef x = read_part(ptx, 1, type, part, flushes), y = read_part(ptx, 2, type, part, flushes);
        LLVMValueRef sign =
            combine_with(ptx, combine(ptx, x, LLVMXor, y), LLVMAnd, mixes_signs ? sign_bit(type) : 0);
        if (mixes_signs) {
            x = magnitude_of(ptx, x, type);
            y = magnitude_of(ptx, y, type);
        }
        LLVMValueRef x_is_nan = is_nan(ptx, x, type), y_is_nan = is_nan(ptx, y, type),
                     x_rank = rank_of(ptx, x, type);
        LLVMValueRef result =
            choose(ptx, LLVMBuildICmp(ptx->builder, wins, x_rank, rank_of(ptx, y, type), ""), x, y);
        result = combine(ptx, choose(ptx, x_is_nan, y, choose(ptx, y_is_nan, x, result)), LLVMOr, sign);
        results[part] = choose(ptx, combine(ptx, x_is_nan, keeps_nan ? LLVMOr : LLVMAnd, y_is_nan),
                               number(ptx, type.bits, ~sign_bit(type)), result);
    }
    write_result(ptx, join(ptx, results, type.count));
}

static void lower_test(struct lowering *ptx, int variant)
{
    (void)variant;
    enum { FINITE, INFINITE, NUMBER, NOT_A_NUMBER, NORMAL, SUBNORMAL };
    int test = take_one(ptx, "finite infinite number notanumber normal subnormal");
    struct ptx_type type = take_scalar(ptx, KIND_REAL, WORD_BITS, LONG_BITS);
    LLVMValueRef magnitude = magnitude_of(ptx, read_as(ptx, 1, type), type);
    static const LLVMIntPredicate to_infinity[] = {LLVMIntULT, LLVMIntEQ,  LLVMIntULE,
                                                   LLVMIntUGT, LLVMIntULT, LLVMIntULT};
    LLVMValueRef result = compare_with(ptx, magnitude, to_infinity[test], infinity_of(type));
    /* Zero counts as normal. */
    if (test >= NORMAL)
        result = combine(ptx, result, LLVMAnd,
                         compare_with(ptx, combine_with(ptx, magnitude, LLVMSub, 1),
                                      test == NORMAL ? LLVMIntUGE : LLVMIntULT, least_normal(type) - 1));
    write_result(ptx, result);
}

// clang-format off
const struct instruction real_instructions[] = {
    {"add", lower_arithmetic, ADD},
    {"sub", lower_arithmetic, SUBTRACT},
    {"mul", lower_arithmetic, MULTIPLY},
    {"div", lower_arithmetic, DIVIDE},
    {"fma", lower_arithmetic, FUSE},
    {"mad", lower_arithmetic, FUSE},
    {"rcp", lower_arithmetic, RECIPROCAL},
    {"sqrt", lower_arithmetic, ROOT},
    {"rsqrt", lower_arithmetic, INVERSE_ROOT},
    {"sin", lower_arithmetic, SINE},
    {"cos", lower_arithmetic, COSINE},
    {"lg2", lower_arithmetic, LOGARITHM},
    {"ex2", lower_arithmetic, POWER},
    {"tanh", lower_arithmetic, TANH},
    {"neg", lower_sign, NEGATE},
    {"abs", lower_sign, ABSOLUTE},
    {"copysign", lower_sign, COPY_SIGN},
    {"min", lower_extreme, LLVMIntSLT},
    {"max", lower_extreme, LLVMIntSGT},
    {"testp", lower_test, 0},
    {0},
};
// clang-format on
