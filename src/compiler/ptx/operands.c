/* Registers, constants and addresses. A register is a local variable, until mem2reg has run. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/ptx/lowering.h"

LLVMValueRef new_register(struct lowering *ptx, unsigned bits)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ptx->compilation->context);
    LLVMValueRef zero = number(ptx, bits, 0), first = first_in_function(ptx->function);
    LLVMPositionBuilderBefore(builder, first);
    LLVMValueRef local = LLVMBuildAlloca(builder, LLVMTypeOf(zero), "");
    LLVMDisposeBuilder(builder);
    return local;
}

LLVMBasicBlockRef append_block(struct lowering *ptx)
{
    return LLVMAppendBasicBlockInContext(ptx->compilation->context, ptx->function, "");
}

struct symbol *find_symbol(struct lowering *ptx, struct ptx_text name)
{
    for (ptrdiff_t i = arrlen(ptx->symbols) - 1; i >= 0; i--)
        if (ptx_text_is(name, ptx->symbols[i].name))
            return &ptx->symbols[i];
    return NULL;
}

static bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

LLVMValueRef as_bits(struct lowering *ptx, LLVMValueRef value)
{
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(ptx->compilation->layout, LLVMTypeOf(value));
    LLVMTypeRef type = LLVMIntTypeInContext(ptx->compilation->context, bits);
    return LLVMBuildCast(ptx->builder, is_pointer(value) ? LLVMPtrToInt : LLVMBitCast, value, type, "");
}

bool has_operand(const struct lowering *ptx, int index)
{
    return index < ptx->statement->operand_count;
}

const struct ptx_term *take_operand(struct lowering *ptx, int index)
{
    if (!has_operand(ptx, index))
        refuse(ptx, "it has too few operands");
    ptx->operands_taken |= 1U << index;
    return &ptx->program.terms[ptx->statement->operands[index]];
}

static struct asm_operand *find_operand(struct lowering *ptx, const struct ptx_term *term)
{
    struct ptx_text name = term->name;
    if (term->kind != PTX_NAME || name.start[0] != '$' || !isdigit((unsigned char)name.start[1]))
        return NULL;
    char *end;
    unsigned long index = strtoul(name.start + 1, &end, 10);
    return end == name.start + name.length && index < arrlenu(ptx->operands) ? &ptx->operands[index] : NULL;
}

static LLVMValueRef load_register(struct lowering *ptx, LLVMValueRef local)
{
    return LLVMBuildLoad2(ptx->builder, LLVMGetAllocatedType(local), local, "");
}

static LLVMValueRef read_special_register(struct lowering *ptx, struct ptx_text name)
{
    char intrinsic[64];
    int length = snprintf(intrinsic, sizeof intrinsic, "llvm.nvvm.read.ptx.sreg.%.*s", name.length - 1,
                          name.start + 1);
    char *mask = strstr(intrinsic, "lanemask_");
    if (mask)
        mask[strlen("lanemask")] = '.';
    if (name.start[0] != '%' || (size_t)length >= sizeof intrinsic ||
        !LLVMLookupIntrinsicID(intrinsic, length))
        refuse(ptx, "%.*s is not a register that Heddle knows", name.length, name.start);
    return emit_intrinsic(ptx->compilation, intrinsic, NULL, NO_VALUES);
}

static LLVMValueRef read_name(struct lowering *ptx, const struct ptx_term *term)
{
    struct asm_operand *operand = find_operand(ptx, term);
    if (operand)
        return operand->local ? load_register(ptx, operand->local) : as_bits(ptx, operand->value);
    struct symbol *symbol = find_symbol(ptx, term->name);
    if (symbol && symbol->local)
        return load_register(ptx, symbol->local);
    return ptx_text_is(term->name, "WARP_SZ") ? number(ptx, LONG_BITS, WARP_LANES)
                                              : read_special_register(ptx, term->name);
}

static LLVMValueRef read_real_constant(struct lowering *ptx, const struct ptx_term *term,
                                       struct ptx_type type)
{
    LLVMContextRef context = ptx->compilation->context;
    LLVMTypeRef single = LLVMFloatTypeInContext(context), twice = LLVMDoubleTypeInContext(context);
    if (type.bits != WORD_BITS && type.bits != LONG_BITS)
        refuse(ptx, "a real constant cannot be a .%s", type.name);
    bool is_single = term->kind == PTX_SINGLE;
    LLVMValueRef real =
        LLVMBuildBitCast(ptx->builder, number(ptx, is_single ? WORD_BITS : LONG_BITS, (int64_t)term->bits),
                         is_single ? single : twice, "");
    return as_bits(ptx, LLVMBuildFPCast(ptx->builder, real, type.bits == WORD_BITS ? single : twice, ""));
}

static LLVMValueRef read_unary(struct lowering *ptx, const struct ptx_term *term, struct ptx_type type)
{
    LLVMValueRef value = read_term(ptx, &ptx->program.terms[term->first], type);
    if (term->symbol == '!')
        return resize(ptx, compare_with(ptx, value, LLVMIntEQ, 0), width_of(type), false);
    if (term->symbol == '~')
        return LLVMBuildNot(ptx->builder, value, "");
    return type.kind == KIND_REAL ? combine_with(ptx, value, LLVMXor, (int64_t)(1ULL << (type.bits - 1)))
                                  : LLVMBuildNeg(ptx->builder, value, "");
}

static LLVMValueRef read_binary(struct lowering *ptx, const struct ptx_term *term, struct ptx_type type)
{
    static const char symbols[] = "|^&<>+-*/";
    static const LLVMOpcode opcodes[] = {LLVMOr,  LLVMXor, LLVMAnd, LLVMShl, LLVMAShr,
                                         LLVMAdd, LLVMSub, LLVMMul, LLVMSDiv};
    if (type.kind == KIND_REAL)
        refuse(ptx, "Heddle does not compute with real constants");
    LLVMValueRef left = read_term(ptx, &ptx->program.terms[term->first], type_named("s64"));
    LLVMValueRef right = read_term(ptx, &ptx->program.terms[term->second], type_named("s64"));
    return resize(ptx, combine(ptx, left, opcodes[strchr(symbols, term->symbol) - symbols], right),
                  width_of(type), true);
}

LLVMValueRef read_term(struct lowering *ptx, const struct ptx_term *term, struct ptx_type type)
{
    switch (term->kind) {
    case PTX_NAME: {
        LLVMValueRef value = read_name(ptx, term);
        return resize(ptx, value, width_of(type), LLVMIsAConstantInt(value) && bits_of(value) > 1);
    }
    case PTX_INTEGER:
        if (type.kind == KIND_REAL && term->bits)
            refuse(ptx, "an integer constant cannot be a .%s", type.name);
        return number(ptx, width_of(type),
                      type.kind == KIND_PREDICATE ? term->bits != 0 : (int64_t)term->bits);
    case PTX_SINGLE:
    case PTX_DOUBLE:
        return read_real_constant(ptx, term, type);
    case PTX_UNARY:
        return read_unary(ptx, term, type);
    case PTX_BINARY:
        return read_binary(ptx, term, type);
    default:
        refuse(ptx, "an address or a vector stands where a value has to");
    }
}

LLVMValueRef read_as(struct lowering *ptx, int index, struct ptx_type type)
{
    return read_term(ptx, take_operand(ptx, index), type);
}

LLVMValueRef read_word(struct lowering *ptx, int index)
{
    return read_as(ptx, index, type_named("b32"));
}

LLVMValueRef read_predicate(struct lowering *ptx, int index)
{
    return read_as(ptx, index, type_named("pred"));
}

bool is_predicate(struct lowering *ptx, const struct ptx_term *term)
{
    return term->kind == PTX_NAME ? bits_of(read_name(ptx, term)) == 1 : term->symbol == '!';
}

uint64_t read_constant(struct lowering *ptx, int index)
{
    LLVMValueRef value = read_as(ptx, index, type_named("b64"));
    if (!LLVMIsAConstantInt(value))
        refuse(ptx, "its operand %d has to be a constant", index + 1);
    return LLVMConstIntGetZExtValue(value);
}

LLVMValueRef shared_start(struct lowering *ptx)
{
    LLVMValueRef start =
        emit_call_to(ptx->compilation, "__heddle_shared_start", ptx->compilation->pointer, NO_VALUES);
    add_attribute(start, FUNCTION_ITSELF, "memory", 0);
    return start;
}

/* What the program made a number of, if it did. Later passes can follow a pointer, and not a number. */
static LLVMValueRef pointer_behind(LLVMValueRef value, bool is_shared)
{
    while (!is_pointer(value) && (LLVMIsACastInst(value) || LLVMIsAConstantExpr(value))) {
        LLVMOpcode opcode =
            LLVMIsACastInst(value) ? LLVMGetInstructionOpcode(value) : LLVMGetConstOpcode(value);
        if (opcode != LLVMPtrToInt && !(is_shared && (opcode == LLVMTrunc || opcode == LLVMZExt)))
            return NULL;
        value = LLVMGetOperand(value, 0);
    }
    return is_pointer(value) ? value : NULL;
}

/* An address in shared memory is an offset from its start. */
static LLVMValueRef pointer_for(struct lowering *ptx, const struct ptx_term *term, bool is_shared)
{
    struct compilation *compilation = ptx->compilation;
    if (term->kind == PTX_BINARY && (term->symbol == '+' || term->symbol == '-')) {
        LLVMValueRef base = pointer_for(ptx, &ptx->program.terms[term->first], is_shared);
        LLVMValueRef offset = read_term(ptx, &ptx->program.terms[term->second], type_named("s64"));
        offset = term->symbol == '-' ? LLVMBuildNeg(ptx->builder, offset, "") : offset;
        return LLVMBuildGEP2(ptx->builder, compilation->i8, base, VALUES(offset), "");
    }
    struct asm_operand *operand = find_operand(ptx, term);
    LLVMValueRef pointer = operand && !operand->local ? pointer_behind(operand->value, is_shared) : NULL;
    if (pointer)
        return LLVMBuildPointerCast(ptx->builder, pointer, compilation->pointer, "");
    if (!is_shared)
        return LLVMBuildIntToPtr(ptx->builder, read_term(ptx, term, type_named("b64")), compilation->pointer,
                                 "");
    LLVMValueRef offset = resize(ptx, read_term(ptx, term, type_named("s32")), LONG_BITS, true);
    return LLVMBuildGEP2(ptx->builder, compilation->i8, shared_start(ptx), VALUES(offset), "");
}

LLVMValueRef read_address(struct lowering *ptx, int index, bool is_shared)
{
    const struct ptx_term *term = take_operand(ptx, index);
    if (term->kind != PTX_ADDRESS)
        refuse(ptx, "its operand %d has to be an address in brackets", index + 1);
    return pointer_for(ptx, &ptx->program.terms[term->first], is_shared);
}

unsigned take_elements(struct lowering *ptx, int index, const struct ptx_term *elements[MOST_ELEMENTS])
{
    elements[0] = take_operand(ptx, index);
    if (elements[0]->kind != PTX_VECTOR)
        return 1;
    unsigned count = 0;
    for (int next = elements[0]->first; next != PTX_NONE; next = ptx->program.terms[next].next) {
        if (count == MOST_ELEMENTS)
            refuse(ptx, "a vector has too many elements");
        elements[count++] = &ptx->program.terms[next];
    }
    return count;
}

static void make_writable(struct lowering *ptx, const struct ptx_term *term)
{
    const struct ptx_term *terms = ptx->program.terms;
    if (term->kind == PTX_BINARY)
        make_writable(ptx, &terms[term->first]);
    for (int next = term->kind == PTX_VECTOR ? term->first : PTX_NONE; next != PTX_NONE;
         next = terms[next].next)
        make_writable(ptx, &terms[next]);
    struct asm_operand *operand = find_operand(ptx, term);
    if (operand && !operand->local && !operand->is_immediate) {
        LLVMValueRef bits = as_bits(ptx, operand->value);
        operand->local = new_register(ptx, bits_of(bits));
        LLVMBuildStore(ptx->builder, bits, operand->local);
    }
}

void make_destinations_writable(struct lowering *ptx)
{
    for_each_item (statement, ptx->program.statements)
        if (statement->kind == PTX_INSTRUCTION && statement->operand_count > 1)
            make_writable(ptx, &ptx->program.terms[statement->operands[0]]);
}

void write_term(struct lowering *ptx, const struct ptx_term *term, LLVMValueRef value, bool is_signed)
{
    if (term->kind == PTX_NAME && ptx_text_is(term->name, "_"))
        return;
    struct asm_operand *operand = find_operand(ptx, term);
    struct symbol *symbol = term->kind == PTX_NAME ? find_symbol(ptx, term->name) : NULL;
    LLVMValueRef local = operand ? operand->local : symbol ? symbol->local : NULL;
    if (!local)
        refuse(ptx, "its result has to go to a register");
    unsigned bits = LLVMGetIntTypeWidth(LLVMGetAllocatedType(local));
    LLVMBuildStore(ptx->builder, resize(ptx, value, bits, is_signed), local);
}

void write_result(struct lowering *ptx, LLVMValueRef value)
{
    write_term(ptx, take_operand(ptx, 0), value, false);
}

void write_results(struct lowering *ptx, LLVMValueRef first, LLVMValueRef second)
{
    const struct ptx_term *term = take_operand(ptx, 0);
    bool is_pair = term->kind == PTX_BINARY && term->symbol == '|';
    write_term(ptx, is_pair ? &ptx->program.terms[term->first] : term, first, false);
    if (is_pair)
        write_term(ptx, &ptx->program.terms[term->second], second, false);
}
