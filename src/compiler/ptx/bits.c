/* PTX's logic, shifts and bit fields. */
#include "compiler/ptx/lowering.h"

static struct ptx_type take_bits(struct lowering *ptx)
{
    return take_scalar(ptx, ANY_INTEGER, HALF_BITS, LONG_BITS);
}

static struct ptx_type take_word(struct lowering *ptx)
{
    return take_scalar(ptx, ANY_INTEGER, WORD_BITS, WORD_BITS);
}

static void lower_logic(struct lowering *ptx, int opcode)
{
    struct ptx_type type = take_type(ptx, ANY_INTEGER | KIND_PREDICATE);
    LLVMValueRef left = read_as(ptx, 1, type);
    write_result(ptx, combine(ptx, left, opcode, read_as(ptx, 2, type)));
}

static void lower_not(struct lowering *ptx, int is_logical)
{
    LLVMValueRef value = read_as(ptx, 1, take_type(ptx, ANY_INTEGER | KIND_PREDICATE));
    write_result(ptx,
                 is_logical ? compare_with(ptx, value, LLVMIntEQ, 0) : LLVMBuildNot(ptx->builder, value, ""));
}

/* The first input is the highest bit of an index into the table. LLVM makes the usual tables short. */
static LLVMValueRef look_up(struct lowering *ptx, uint64_t table, LLVMValueRef *inputs, unsigned count)
{
    if (!count)
        return number(ptx, WORD_BITS, -(int64_t)(table & 1));
    uint64_t if_set = table >> (1U << (count - 1));
    LLVMValueRef change = look_up(ptx, table ^ if_set, inputs + 1, count - 1);
    change = combine(ptx, inputs[0], LLVMAnd, change);
    return combine(ptx, look_up(ptx, table, inputs + 1, count - 1), LLVMXor, change);
}

static void lower_table(struct lowering *ptx, int variant)
{
    (void)variant;
    const int count = 3;
    take_word(ptx);
    LLVMValueRef inputs[3];
    for (int i = 0; i < count; i++)
        inputs[i] = read_word(ptx, 1 + i);
    write_result(ptx, look_up(ptx, read_constant(ptx, count + 1), inputs, count));
}

static void lower_shift(struct lowering *ptx, int opcode)
{
    struct ptx_type type = take_bits(ptx);
    LLVMValueRef value = read_as(ptx, 1, type);
    write_result(ptx, shift(ptx, value, opcode == LLVMLShr && is_signed_type(type) ? LLVMAShr : opcode,
                            read_word(ptx, 2)));
}

static LLVMValueRef read_amount(struct lowering *ptx, int index, bool wraps)
{
    LLVMValueRef amount = read_word(ptx, index);
    return wraps ? combine_with(ptx, amount, LLVMAnd, WORD_BITS - 1)
                 : extreme(ptx, amount, LLVMIntULT, number(ptx, WORD_BITS, WORD_BITS));
}

static void lower_funnel_shift(struct lowering *ptx, int variant)
{
    (void)variant;
    take_word(ptx);
    bool is_left = take_one(ptx, "r l");
    LLVMValueRef low = read_word(ptx, 1), high = read_word(ptx, 2);
    LLVMValueRef amount = read_amount(ptx, 3, take_one(ptx, "clamp wrap"));
    LLVMValueRef shifted = emit_intrinsic(ptx->compilation, is_left ? "llvm.fshl" : "llvm.fshr",
                                          LLVMTypeOf(low), VALUES(high, low, amount));
    write_result(
        ptx, choose(ptx, compare_with(ptx, amount, LLVMIntULT, WORD_BITS), shifted, is_left ? low : high));
}

static LLVMValueRef leading_zeros(struct lowering *ptx, LLVMValueRef value)
{
    return emit_intrinsic(ptx->compilation, "llvm.ctlz", LLVMTypeOf(value), VALUES(value, number(ptx, 1, 0)));
}

enum { COUNT_ONES, COUNT_ZEROS, REVERSE };

static void lower_count(struct lowering *ptx, int variant)
{
    LLVMValueRef value = read_as(ptx, 1, take_bits(ptx));
    write_result(ptx,
                 variant == COUNT_ZEROS
                     ? leading_zeros(ptx, value)
                     : emit_intrinsic(ptx->compilation, variant == REVERSE ? "llvm.bitreverse" : "llvm.ctpop",
                                      LLVMTypeOf(value), VALUES(value)));
}

static void lower_find(struct lowering *ptx, int variant)
{
    (void)variant;
    struct ptx_type type = take_bits(ptx);
    LLVMValueRef value = read_as(ptx, 1, type);
    if (is_signed_type(type))
        value = combine(ptx, value, LLVMXor, combine_with(ptx, value, LLVMAShr, type.bits - 1));
    LLVMValueRef place = resize(ptx, leading_zeros(ptx, value), WORD_BITS, false);
    if (!take(ptx, "shiftamt"))
        place = combine(ptx, number(ptx, WORD_BITS, type.bits - 1), LLVMSub, place);
    write_result(ptx, choose(ptx, compare_with(ptx, value, LLVMIntEQ, 0), number(ptx, WORD_BITS, -1), place));
}

static void lower_nth_set(struct lowering *ptx, int variant)
{
    (void)variant;
    take_word(ptx);
    LLVMValueRef mask = read_word(ptx, 1), base = read_word(ptx, 2), offset = read_word(ptx, 3);
    write_result(ptx, call_named(ptx, LLVMTypeOf(mask), VALUES(mask, base, offset), "__nv_fns"));
}

static LLVMValueRef field_mask(struct lowering *ptx, unsigned bits, LLVMValueRef start, LLVMValueRef length)
{
    return shift(ptx, LLVMBuildNot(ptx->builder, shift(ptx, number(ptx, bits, -1), LLVMShl, length), ""),
                 LLVMShl, start);
}

static LLVMValueRef field_of(struct lowering *ptx, LLVMValueRef value, bool is_signed, LLVMValueRef start,
                             LLVMValueRef length)
{
    unsigned bits = bits_of(value);
    LLVMValueRef width = number(ptx, WORD_BITS, bits), zero = number(ptx, WORD_BITS, 0);
    if (!is_signed)
        return combine(ptx, shift(ptx, value, LLVMLShr, start), LLVMAnd, field_mask(ptx, bits, zero, length));
    LLVMValueRef above =
        combine(ptx, width, LLVMSub, extreme(ptx, combine(ptx, start, LLVMAdd, length), LLVMIntULT, width));
    LLVMValueRef field =
        shift(ptx, shift(ptx, value, LLVMShl, above), LLVMAShr, combine(ptx, above, LLVMAdd, start));
    return choose(ptx, compare_with(ptx, length, LLVMIntEQ, 0), number(ptx, bits, 0), field);
}

static LLVMValueRef read_byte(struct lowering *ptx, int index)
{
    return combine_with(ptx, read_word(ptx, index), LLVMAnd, UINT8_MAX);
}

static void lower_field(struct lowering *ptx, int inserts)
{
    struct ptx_type type = take_bits(ptx);
    LLVMValueRef value = read_as(ptx, 1, type), start = read_byte(ptx, 2 + inserts),
                 length = read_byte(ptx, 3 + inserts);
    if (!inserts) {
        write_result(ptx, field_of(ptx, value, is_signed_type(type), start, length));
        return;
    }
    LLVMValueRef into = read_as(ptx, 2, type), mask = field_mask(ptx, type.bits, start, length);
    LLVMValueRef change = combine(ptx, shift(ptx, value, LLVMShl, start), LLVMXor, into);
    write_result(ptx, combine(ptx, into, LLVMXor, combine(ptx, change, LLVMAnd, mask)));
}

static void lower_mask(struct lowering *ptx, int extends)
{
    bool is_signed = is_signed_type(take_word(ptx)), wraps = take_one(ptx, "clamp wrap");
    LLVMValueRef length = read_amount(ptx, 2, wraps);
    write_result(ptx, extends ? field_of(ptx, read_word(ptx, 1), is_signed, number(ptx, WORD_BITS, 0), length)
                              : field_mask(ptx, WORD_BITS, read_amount(ptx, 1, wraps), length));
}

static void lower_permutation(struct lowering *ptx, int variant)
{
    (void)variant;
    /* A mode has four selectors, of which two bits of the operand pick one. */
    static const int64_t modes[] = {0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                    0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
    take_word(ptx);
    LLVMValueRef low = read_word(ptx, 1), high = read_word(ptx, 2), selector = read_word(ptx, 3), bytes[4];
    int mode = take_any(ptx, "f4e b4e rc8 ecl ecr rc16");
    if (mode >= 0) {
        LLVMValueRef place = combine_with(ptx, combine_with(ptx, selector, LLVMAnd, 3), LLVMMul, HALF_BITS);
        selector =
            resize(ptx, shift(ptx, number(ptx, LONG_BITS, modes[mode]), LLVMLShr, place), WORD_BITS, false);
    }
    for (unsigned i = 0; i < COUNT_OF(bytes); i++) {
        /* A digit has the byte, the word, and whether only the sign is wanted. */
        LLVMValueRef digit = part_of(ptx, selector, 4, i);
        LLVMValueRef place =
            combine_with(ptx, resize(ptx, part_of(ptx, digit, 2, 0), WORD_BITS, false), LLVMMul, BYTE_BITS);
        LLVMValueRef word = choose(ptx, part_of(ptx, digit, 1, 2), high, low);
        LLVMValueRef byte = resize(ptx, combine(ptx, word, LLVMLShr, place), BYTE_BITS, false);
        LLVMValueRef sign = combine_with(ptx, byte, LLVMAShr, BYTE_BITS - 1);
        bytes[i] = choose(ptx, part_of(ptx, digit, 1, 3), sign, byte);
    }
    write_result(ptx, join(ptx, bytes, COUNT_OF(bytes)));
}

// clang-format off
const struct instruction bit_instructions[] = {
    {"and", lower_logic, LLVMAnd},
    {"or", lower_logic, LLVMOr},
    {"xor", lower_logic, LLVMXor},
    {"not", lower_not, false},
    {"cnot", lower_not, true},
    {"lop3", lower_table, 0},
    {"shl", lower_shift, LLVMShl},
    {"shr", lower_shift, LLVMLShr},
    {"shf", lower_funnel_shift, 0},
    {"popc", lower_count, COUNT_ONES},
    {"clz", lower_count, COUNT_ZEROS},
    {"brev", lower_count, REVERSE},
    {"bfind", lower_find, 0},
    {"fns", lower_nth_set, 0},
    {"bfe", lower_field, false},
    {"bfi", lower_field, true},
    {"bmsk", lower_mask, false},
    {"szext", lower_mask, true},
    {"prmt", lower_permutation, 0},
    {0},
};
// clang-format on
