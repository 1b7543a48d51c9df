/* PTX's comparisons and choices. */
#include "compiler/ptx/lowering.h"

/* The outcome for each part of the operands, and then how it joins the third operand. */
struct comparison {
    LLVMValueRef holds[2];
    unsigned count;
    int joining;
};

static struct comparison compare(struct lowering *ptx, struct ptx_type type)
{
    enum { SIGNED_RELATIONS = 6 };
    static const LLVMIntPredicate integer_relations[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntSLT, LLVMIntSLE,
                                                         LLVMIntSGT, LLVMIntSGE, LLVMIntULT, LLVMIntULE,
                                                         LLVMIntUGT, LLVMIntUGE};
    static const LLVMRealPredicate real_relations[] = {
        LLVMRealOEQ, LLVMRealONE, LLVMRealOLT, LLVMRealOLE, LLVMRealOGT, LLVMRealOGE, LLVMRealUEQ,
        LLVMRealUNE, LLVMRealULT, LLVMRealULE, LLVMRealUGT, LLVMRealUGE, LLVMRealORD, LLVMRealUNO};
    struct comparison comparison = {.count = type.count, .joining = take_any(ptx, "and or xor")};
    LLVMValueRef left = read_as(ptx, 1, type), right = read_as(ptx, 2, type);
    if (type.kind != KIND_REAL) {
        int relation = take_one(ptx, "eq ne lt le gt ge lo ls hi hs");
        if (!is_signed_type(type) && relation >= 2 && relation < SIGNED_RELATIONS)
            relation += SIGNED_RELATIONS - 2;
        comparison.holds[0] = LLVMBuildICmp(ptx->builder, integer_relations[relation], left, right, "");
        return comparison;
    }
    int relation = take_one(ptx, "eq ne lt le gt ge equ neu ltu leu gtu geu num nan");
    bool flushes = take(ptx, "ftz");
    for (unsigned i = 0; i < type.count; i++) {
        LLVMValueRef x = part_of(ptx, left, type.bits, i), y = part_of(ptx, right, type.bits, i);
        x = to_real(ptx, flushes ? flush_subnormal(ptx, x, type) : x, type);
        y = to_real(ptx, flushes ? flush_subnormal(ptx, y, type) : y, type);
        comparison.holds[i] = LLVMBuildFCmp(ptx->builder, real_relations[relation], x, y, "");
    }
    return comparison;
}

static LLVMValueRef joined(struct lowering *ptx, struct comparison comparison, LLVMValueRef holds)
{
    static const LLVMOpcode opcodes[] = {LLVMAnd, LLVMOr, LLVMXor};
    return comparison.joining < 0 ? holds
                                  : combine(ptx, holds, opcodes[comparison.joining], read_predicate(ptx, 3));
}

static void lower_to_predicate(struct lowering *ptx, int variant)
{
    (void)variant;
    struct comparison comparison = compare(ptx, take_type(ptx, ANY_NUMBER));
    LLVMValueRef first = joined(ptx, comparison, comparison.holds[0]);
    LLVMValueRef second =
        comparison.count == 2 ? comparison.holds[1] : LLVMBuildNot(ptx->builder, comparison.holds[0], "");
    write_results(ptx, first, joined(ptx, comparison, second));
}

static void lower_to_value(struct lowering *ptx, int variant)
{
    (void)variant;
    struct ptx_type type = take_type(ptx, ANY_NUMBER);
    struct comparison comparison = compare(ptx, take_type(ptx, ANY_NUMBER));
    unsigned bits = width_of(type) / comparison.count;
    int64_t truth =
        type.kind == KIND_REAL ? ((1LL << (type.exponent_bits - 1)) - 1) << type.fraction_bits : -1;
    LLVMValueRef parts[2];
    for (unsigned i = 0; i < comparison.count; i++)
        parts[i] = choose(ptx, joined(ptx, comparison, comparison.holds[i]), number(ptx, bits, truth),
                          number(ptx, bits, 0));
    write_result(ptx, join(ptx, parts, comparison.count));
}

static LLVMValueRef is_not_negative(struct lowering *ptx)
{
    struct ptx_type type = take_scalar(ptx, KIND_SIGNED | KIND_REAL, WORD_BITS, WORD_BITS);
    LLVMValueRef bits = read_as(ptx, 3, type);
    if (type.kind != KIND_REAL)
        return compare_with(ptx, bits, LLVMIntSGE, 0);
    LLVMValueRef real = to_real(ptx, take(ptx, "ftz") ? flush_subnormal(ptx, bits, type) : bits, type);
    return LLVMBuildFCmp(ptx->builder, LLVMRealOGE, real, LLVMConstNull(LLVMTypeOf(real)), "");
}

static void lower_choice(struct lowering *ptx, int is_by_sign)
{
    struct ptx_type type = take_type(ptx, ANY_NUMBER);
    LLVMValueRef yes = read_as(ptx, 1, type), no = read_as(ptx, 2, type);
    write_result(ptx, choose(ptx, is_by_sign ? is_not_negative(ptx) : read_predicate(ptx, 3), yes, no));
}

// clang-format off
const struct instruction comparison_instructions[] = {
    {"setp", lower_to_predicate, 0},
    {"set", lower_to_value, 0},
    {"selp", lower_choice, false},
    {"slct", lower_choice, true},
    {0},
};
// clang-format on
