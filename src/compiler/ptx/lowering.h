/* What the files that lower PTX's instructions share.
 *
 * Every value is an integer of its type's width, and a predicate is an i1. An instruction takes the modifiers
 * and operands that it understands. If any is left over, the statement is refused, so none is ever ignored.
 */
#ifndef HEDDLE_COMPILER_PTX_LOWERING_H
#define HEDDLE_COMPILER_PTX_LOWERING_H

#include <setjmp.h>

#include "abi/device.h"
#include "compiler/ptx/syntax.h"
#include "compiler/support/emit.h"

enum { BYTE_BITS = 8, HALF_BITS = 16, WORD_BITS = 32, LONG_BITS = 64, WARP_LANES = 32, MOST_ELEMENTS = 8 };

enum type_kind {
    KIND_BITS = 1 << 0,
    KIND_UNSIGNED = 1 << 1,
    KIND_SIGNED = 1 << 2,
    KIND_REAL = 1 << 3,
    KIND_PREDICATE = 1 << 4,
    KIND_TINY = 1 << 5, /* integers of fewer than 8 bits, which only some instructions have */
    ANY_INTEGER = KIND_BITS | KIND_UNSIGNED | KIND_SIGNED,
    ANY_NUMBER = ANY_INTEGER | KIND_REAL,
};

struct ptx_type {
    const char *name;
    unsigned kind;
    unsigned bits, count; /* f16x2 has 16 and 2 */
    unsigned exponent_bits, fraction_bits;
};

/* A register, or a label. */
struct symbol {
    char *name;
    unsigned depth;
    LLVMValueRef local;
    LLVMBasicBlockRef block;
};

/* An operand of the `asm`. One that is never written has only a value. */
struct asm_operand {
    LLVMValueRef value, local;
    bool is_immediate;
};

struct lowering {
    struct compilation *compilation;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    /* These outlast a statement: one `asm` may declare a register, or open a scope, for the next. */
    struct symbol *symbols;
    unsigned depth;

    struct asm_operand *operands;
    struct ptx_program program;
    const struct ptx_statement *statement;
    uint32_t modifiers_taken, operands_taken;
    char *refusal;
    jmp_buf escape;
};

/* `variant` tells apart the opcodes that share a function. A table ends with a row of zeros. */
struct instruction {
    const char *opcode;
    void (*lower)(struct lowering *ptx, int variant);
    int variant;
};
extern const struct instruction integer_instructions[], bit_instructions[], video_instructions[],
    real_instructions[], comparison_instructions[], conversion_instructions[], memory_instructions[],
    thread_instructions[], matrix_instructions[];

/* modifiers.c */
_Noreturn void refuse(struct lowering *ptx, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool take(struct lowering *ptx, const char *modifier);
/* The choices are apart by spaces. Both give the index of the one that is written first; take_any may give
 * -1. */
int take_any(struct lowering *ptx, const char *choices);
int take_one(struct lowering *ptx, const char *choices);
/* The first type that is not taken yet. It has to be of one of the kinds. */
struct ptx_type take_type(struct lowering *ptx, unsigned kinds);
/* The same for a type that is not a pair, and has a number of bits in this range. */
struct ptx_type take_scalar(struct lowering *ptx, unsigned kinds, unsigned least, unsigned most);
bool has_real_type(const struct lowering *ptx);
struct ptx_type type_named(const char *name);
/* The first says whether the space is shared memory. */
bool take_space(struct lowering *ptx);
LLVMAtomicOrdering take_order(struct lowering *ptx, LLVMAtomicOrdering otherwise);

/* operands.c */
LLVMValueRef new_register(struct lowering *ptx, unsigned bits);
LLVMBasicBlockRef append_block(struct lowering *ptx);
struct symbol *find_symbol(struct lowering *ptx, struct ptx_text name);
LLVMValueRef as_bits(struct lowering *ptx, LLVMValueRef value);
/* A statement may use one of its inputs as scratch. */
void make_destinations_writable(struct lowering *ptx);
bool has_operand(const struct lowering *ptx, int index);
const struct ptx_term *take_operand(struct lowering *ptx, int index);
LLVMValueRef read_term(struct lowering *ptx, const struct ptx_term *term, struct ptx_type type);
LLVMValueRef read_as(struct lowering *ptx, int index, struct ptx_type type);
LLVMValueRef read_word(struct lowering *ptx, int index);
LLVMValueRef read_predicate(struct lowering *ptx, int index);
bool is_predicate(struct lowering *ptx, const struct ptx_term *term);
uint64_t read_constant(struct lowering *ptx, int index);
LLVMValueRef read_address(struct lowering *ptx, int index, bool is_shared);
LLVMValueRef shared_start(struct lowering *ptx);
/* The terms between braces, or the one that has none. */
unsigned take_elements(struct lowering *ptx, int index, const struct ptx_term *elements[MOST_ELEMENTS]);
/* A register may be wider than the value, which then is extended. */
void write_term(struct lowering *ptx, const struct ptx_term *term, LLVMValueRef value, bool is_signed);
void write_result(struct lowering *ptx, LLVMValueRef value);
/* For `d|p`, where the second is optional. */
void write_results(struct lowering *ptx, LLVMValueRef first, LLVMValueRef second);

/* reals.c. A format that is narrower than float is read as a float. */
const char *rounding_suffix(enum heddle_rounding rounding);
LLVMValueRef to_real(struct lowering *ptx, LLVMValueRef bits, struct ptx_type type);
LLVMValueRef from_real(struct lowering *ptx, LLVMValueRef real, struct ptx_type type,
                       enum heddle_rounding rounding, bool stays_finite);
LLVMValueRef flush_subnormal(struct lowering *ptx, LLVMValueRef bits, struct ptx_type type);
LLVMValueRef clamp_to_unit(struct lowering *ptx, LLVMValueRef real);
LLVMValueRef rectify(struct lowering *ptx, LLVMValueRef real);
LLVMValueRef add_reals(struct lowering *ptx, LLVMValueRef first, LLVMValueRef second, struct ptx_type type);

/* threads.c */
LLVMValueRef arrive_at(struct lowering *ptx, LLVMValueRef barrier, LLVMValueRef count, bool drops_out);

/* values.c: shorthands for integers. */
unsigned bits_of(LLVMValueRef value);
LLVMValueRef number(struct lowering *ptx, unsigned bits, int64_t value);
LLVMValueRef combine(struct lowering *ptx, LLVMValueRef left, LLVMOpcode opcode, LLVMValueRef right);
LLVMValueRef combine_with(struct lowering *ptx, LLVMValueRef left, LLVMOpcode opcode, int64_t right);
LLVMValueRef compare_with(struct lowering *ptx, LLVMValueRef left, LLVMIntPredicate relation, int64_t right);
LLVMValueRef choose(struct lowering *ptx, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);
LLVMValueRef resize(struct lowering *ptx, LLVMValueRef value, unsigned bits, bool is_signed);
LLVMValueRef extreme(struct lowering *ptx, LLVMValueRef left, LLVMIntPredicate wins, LLVMValueRef right);
LLVMValueRef absolute(struct lowering *ptx, LLVMValueRef value);
/* The nearest value that fits into `bits`, in that width. */
LLVMValueRef saturate(struct lowering *ptx, LLVMValueRef value, bool is_signed, unsigned bits,
                      bool to_signed);
/* An amount of the width or more shifts everything out. */
LLVMValueRef shift(struct lowering *ptx, LLVMValueRef value, LLVMOpcode opcode, LLVMValueRef amount);
/* Parts are counted from the lowest. */
LLVMValueRef part_of(struct lowering *ptx, LLVMValueRef whole, unsigned bits, unsigned index);
LLVMValueRef join(struct lowering *ptx, LLVMValueRef *parts, unsigned count);
LLVMValueRef call_named(struct lowering *ptx, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count,
                        const char *format, ...) __attribute__((format(printf, 5, 6)));

static inline bool is_signed_type(struct ptx_type type)
{
    return type.kind & KIND_SIGNED;
}

static inline unsigned width_of(struct ptx_type type)
{
    return type.bits * type.count;
}

#endif
