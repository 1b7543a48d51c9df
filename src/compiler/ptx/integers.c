/* PTX's arithmetic on integers. */
#include "compiler/ptx/lowering.h"

enum { TAKES_CARRY = 1 << 0, SUBTRACTS = 1 << 1, ADDS = 1 << 2, HAS_24_BITS = 1 << 3 };
enum product_part { LOW_PART, HIGH_PART, WHOLE_PRODUCT };

static struct ptx_type take_integer(struct lowering *ptx)
{
    return take_scalar(ptx, ANY_INTEGER, HALF_BITS, LONG_BITS);
}

/* The flag belongs to the thread, as big-number libraries carry it from one function to the next. */
static LLVMValueRef sum_of(struct lowering *ptx, LLVMValueRef left, LLVMValueRef right, int variant)
{
    struct compilation *compilation = ptx->compilation;
    LLVMOpcode opcode = variant & SUBTRACTS ? LLVMSub : LLVMAdd;
    LLVMIntPredicate wraps = variant & SUBTRACTS ? LLVMIntUGT : LLVMIntULT;
    unsigned bits = bits_of(left);
    if (bits == WORD_BITS && !(variant & TAKES_CARRY) && take(ptx, "sat"))
        return saturate(
            ptx,
            combine(ptx, resize(ptx, left, LONG_BITS, true), opcode, resize(ptx, right, LONG_BITS, true)),
            true, bits, true);
    LLVMValueRef sum = combine(ptx, left, opcode, right),
                 carry = LLVMBuildICmp(ptx->builder, wraps, sum, left, "");
    if (variant & TAKES_CARRY) {
        LLVMValueRef flag = emit_call_to(compilation, "__heddle_ptx_carry", compilation->i32, NO_VALUES);
        LLVMValueRef first = sum;
        sum = combine(ptx, first, opcode, resize(ptx, flag, bits, false));
        carry = combine(ptx, carry, LLVMOr, LLVMBuildICmp(ptx->builder, wraps, sum, first, ""));
    }
    if (take(ptx, "cc"))
        emit_call_to(compilation, "__heddle_ptx_set_carry", compilation->void_type,
                     VALUES(resize(ptx, carry, WORD_BITS, false)));
    return sum;
}

static void lower_sum(struct lowering *ptx, int variant)
{
    struct ptx_type type = take_integer(ptx);
    LLVMValueRef left = read_as(ptx, 1, type), right = read_as(ptx, 2, type);
    write_result(ptx, sum_of(ptx, left, right, variant));
}

static LLVMValueRef read_factor(struct lowering *ptx, int index, struct ptx_type type, int variant)
{
    LLVMValueRef factor = read_as(ptx, index, type);
    return resize(ptx, variant & HAS_24_BITS ? resize(ptx, factor, 24, false) : factor, 2 * type.bits,
                  is_signed_type(type));
}

static void lower_product(struct lowering *ptx, int variant)
{
    enum product_part part = take_one(ptx, "lo hi wide");
    struct ptx_type type =
        take_scalar(ptx, ANY_INTEGER, HALF_BITS, part == WHOLE_PRODUCT ? WORD_BITS : LONG_BITS);
    LLVMValueRef left = read_factor(ptx, 1, type, variant);
    LLVMValueRef result = combine(ptx, left, LLVMMul, read_factor(ptx, 2, type, variant));
    if (part == HIGH_PART)
        result = combine_with(ptx, result, LLVMLShr, variant & HAS_24_BITS ? HALF_BITS : type.bits);
    type.bits *= part == WHOLE_PRODUCT ? 2 : 1;
    result = resize(ptx, result, type.bits, false);
    write_result(ptx, variant & ADDS ? sum_of(ptx, result, read_as(ptx, 3, type), variant) : result);
}

static void lower_quotient(struct lowering *ptx, int is_remainder)
{
    struct ptx_type type = take_integer(ptx);
    bool is_signed = is_signed_type(type);
    LLVMValueRef left = read_as(ptx, 1, type), right = read_as(ptx, 2, type);
    /* No divisor may trap. */
    LLVMValueRef is_zero = compare_with(ptx, right, LLVMIntEQ, 0);
    LLVMValueRef negates = is_signed ? compare_with(ptx, right, LLVMIntEQ, -1) : number(ptx, 1, 0);
    LLVMValueRef divisor =
        choose(ptx, combine(ptx, is_zero, LLVMOr, negates), number(ptx, type.bits, 1), right);
    LLVMOpcode opcode = is_remainder ? (is_signed ? LLVMSRem : LLVMURem) : (is_signed ? LLVMSDiv : LLVMUDiv);
    LLVMValueRef result = combine(ptx, left, opcode, divisor);
    result = choose(ptx, negates, LLVMBuildNeg(ptx->builder, result, ""), result);
    write_result(ptx, choose(ptx, is_zero, number(ptx, type.bits, -1), result));
}

static void lower_sign(struct lowering *ptx, int is_absolute)
{
    LLVMValueRef value = read_as(ptx, 1, take_integer(ptx));
    write_result(ptx, is_absolute ? absolute(ptx, value) : LLVMBuildNeg(ptx->builder, value, ""));
}

static LLVMIntPredicate order_of(struct ptx_type type, bool is_greater)
{
    if (is_signed_type(type))
        return is_greater ? LLVMIntSGT : LLVMIntSLT;
    return is_greater ? LLVMIntUGT : LLVMIntULT;
}

static void lower_extreme(struct lowering *ptx, int is_greater)
{
    struct ptx_type type = take_integer(ptx);
    LLVMValueRef left = read_as(ptx, 1, type);
    LLVMValueRef result = extreme(ptx, left, order_of(type, is_greater), read_as(ptx, 2, type));
    if (is_signed_type(type) && take(ptx, "relu"))
        result = extreme(ptx, result, LLVMIntSGT, number(ptx, type.bits, 0));
    write_result(ptx, result);
}

static void lower_distance(struct lowering *ptx, int variant)
{
    struct ptx_type type = take_integer(ptx);
    LLVMValueRef left = read_as(ptx, 1, type), right = read_as(ptx, 2, type);
    LLVMValueRef greater = extreme(ptx, left, order_of(type, true), right);
    LLVMValueRef distance = combine(ptx, greater, LLVMSub, extreme(ptx, left, order_of(type, false), right));
    write_result(ptx, sum_of(ptx, distance, read_as(ptx, 3, type), variant));
}

static void lower_dot_product(struct lowering *ptx, int parts)
{
    unsigned first_byte = parts == 2 ? 2 * (unsigned)take_one(ptx, "lo hi") : 0;
    bool is_left_signed = is_signed_type(take_integer(ptx)),
         is_right_signed = is_signed_type(take_integer(ptx));
    LLVMValueRef left = read_word(ptx, 1), right = read_word(ptx, 2), sum = read_word(ptx, 3);
    for (unsigned i = 0; i < (unsigned)parts; i++) {
        LLVMValueRef x = resize(ptx, part_of(ptx, left, WORD_BITS / parts, i), WORD_BITS, is_left_signed);
        LLVMValueRef y =
            resize(ptx, part_of(ptx, right, BYTE_BITS, first_byte + i), WORD_BITS, is_right_signed);
        sum = combine(ptx, sum, LLVMAdd, combine(ptx, x, LLVMMul, y));
    }
    write_result(ptx, sum);
}

// clang-format off
const struct instruction integer_instructions[] = {
    {"add", lower_sum, 0},
    {"addc", lower_sum, TAKES_CARRY},
    {"sub", lower_sum, SUBTRACTS},
    {"subc", lower_sum, SUBTRACTS | TAKES_CARRY},
    {"mul", lower_product, 0},
    {"mad", lower_product, ADDS},
    {"madc", lower_product, ADDS | TAKES_CARRY},
    {"mul24", lower_product, HAS_24_BITS},
    {"mad24", lower_product, HAS_24_BITS | ADDS},
    {"div", lower_quotient, false},
    {"rem", lower_quotient, true},
    {"neg", lower_sign, false},
    {"abs", lower_sign, true},
    {"min", lower_extreme, false},
    {"max", lower_extreme, true},
    {"sad", lower_distance, 0},
    {"dp2a", lower_dot_product, 2},
    {"dp4a", lower_dot_product, 4},
    {0},
};
// clang-format on
