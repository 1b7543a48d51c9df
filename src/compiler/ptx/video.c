/* PTX's video instructions: arithmetic without overflow on a word, or on each of its halves or bytes. */
#include "compiler/ptx/lowering.h"

enum operation { ADD, SUBTRACT, DISTANCE, LEAST, GREATEST, AVERAGE, SHIFT_LEFT, SHIFT_RIGHT, OPERATIONS };
enum { THEN_ADD, THEN_LEAST, THEN_GREATEST };

static LLVMValueRef operate(struct lowering *ptx, enum operation operation, LLVMValueRef x, LLVMValueRef y)
{
    switch (operation) {
    case ADD:
        return combine(ptx, x, LLVMAdd, y);
    case SUBTRACT:
        return combine(ptx, x, LLVMSub, y);
    case DISTANCE:
        return absolute(ptx, combine(ptx, x, LLVMSub, y));
    case LEAST:
    case GREATEST:
        return extreme(ptx, x, operation == LEAST ? LLVMIntSLT : LLVMIntSGT, y);
    case AVERAGE:
        x = combine(ptx, x, LLVMAdd, y);
        x = combine(ptx, x, LLVMAdd, resize(ptx, compare_with(ptx, x, LLVMIntSGE, 0), bits_of(x), false));
        return combine_with(ptx, x, LLVMAShr, 1);
    default:
        y = take_one(ptx, "clamp wrap") ? combine_with(ptx, y, LLVMAnd, WORD_BITS - 1)
                                        : extreme(ptx, y, LLVMIntULT, number(ptx, bits_of(y), WORD_BITS));
        return combine(ptx, x, operation == SHIFT_LEFT ? LLVMShl : LLVMAShr, y);
    }
}

/* An operand such as a.b2 is a part of its register. */
static LLVMValueRef read_selected(struct lowering *ptx, int index)
{
    static const char *const selectors[] = {".b0", ".b1", ".b2", ".b3", ".h0", ".h1"};
    enum { SELECTOR_LENGTH = 3, BYTES = 4 };
    struct ptx_term term = *take_operand(ptx, index);
    for (unsigned i = 0; term.name.length > SELECTOR_LENGTH && i < COUNT_OF(selectors); i++) {
        if (ptx_text_is(
                (struct ptx_text){term.name.start + term.name.length - SELECTOR_LENGTH, SELECTOR_LENGTH},
                selectors[i])) {
            term.name.length -= SELECTOR_LENGTH;
            return part_of(ptx, read_term(ptx, &term, type_named("b32")), i < BYTES ? BYTE_BITS : HALF_BITS,
                           i % BYTES);
        }
    }
    return read_word(ptx, index);
}

static bool take_sign(struct lowering *ptx)
{
    return is_signed_type(take_scalar(ptx, KIND_SIGNED | KIND_UNSIGNED, WORD_BITS, WORD_BITS));
}

static void lower_scalar(struct lowering *ptx, int operation)
{
    bool is_signed = take_sign(ptx);
    LLVMValueRef x = read_selected(ptx, 1), y = read_selected(ptx, 2);
    x = resize(ptx, x, LONG_BITS, take_sign(ptx));
    y = resize(ptx, y, LONG_BITS, take_sign(ptx));
    LLVMValueRef result = operate(ptx, operation, x, y);
    if (take(ptx, "sat"))
        result = resize(ptx, saturate(ptx, result, true, WORD_BITS, is_signed), LONG_BITS, is_signed);
    int second = take_any(ptx, "add min max");
    if (second >= 0)
        result = operate(ptx,
                         second == THEN_ADD     ? ADD
                         : second == THEN_LEAST ? LEAST
                                                : GREATEST,
                         result, resize(ptx, read_word(ptx, 3), LONG_BITS, is_signed));
    write_result(ptx, resize(ptx, result, WORD_BITS, false));
}

static void lower_parts(struct lowering *ptx, int variant)
{
    unsigned count = (unsigned)variant / OPERATIONS, bits = WORD_BITS / count;
    bool is_signed = take_sign(ptx), is_x_signed = take_sign(ptx), is_y_signed = take_sign(ptx);
    bool saturates = take(ptx, "sat"), adds = !saturates && take(ptx, "add");
    LLVMValueRef xs = read_word(ptx, 1), ys = read_word(ptx, 2), sum = read_word(ptx, 3), parts[4];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef x = resize(ptx, part_of(ptx, xs, bits, i), WORD_BITS, is_x_signed);
        LLVMValueRef y = resize(ptx, part_of(ptx, ys, bits, i), WORD_BITS, is_y_signed);
        LLVMValueRef result = operate(ptx, variant % OPERATIONS, x, y);
        sum = combine(ptx, sum, LLVMAdd, result);
        parts[i] =
            saturates ? saturate(ptx, result, true, bits, is_signed) : resize(ptx, result, bits, false);
    }
    write_result(ptx, adds ? sum : join(ptx, parts, count));
}

// clang-format off
#define IN_PARTS(name, operation) \
    {name "2", lower_parts, 2 * OPERATIONS + (operation)}, {name "4", lower_parts, 4 * OPERATIONS + (operation)}
#define ALL_FORMS(name, operation) {name, lower_scalar, operation}, IN_PARTS(name, operation)
const struct instruction video_instructions[] = {
    ALL_FORMS("vadd", ADD),
    ALL_FORMS("vsub", SUBTRACT),
    ALL_FORMS("vabsdiff", DISTANCE),
    ALL_FORMS("vmin", LEAST),
    ALL_FORMS("vmax", GREATEST),
    IN_PARTS("vavrg", AVERAGE),
    {"vshl", lower_scalar, SHIFT_LEFT},
    {"vshr", lower_scalar, SHIFT_RIGHT},
    {0},
};
// clang-format on
