#include <stdarg.h>
#include <string.h>

#include "compiler/ptx/lowering.h"

unsigned bits_of(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

LLVMValueRef number(struct lowering *ptx, unsigned bits, int64_t value)
{
    return resize(ptx, emit_i64(ptx->compilation, (uint64_t)value), bits, true);
}

LLVMValueRef combine(struct lowering *ptx, LLVMValueRef left, LLVMOpcode opcode, LLVMValueRef right)
{
    return LLVMBuildBinOp(ptx->builder, opcode, left, right, "");
}

LLVMValueRef combine_with(struct lowering *ptx, LLVMValueRef left, LLVMOpcode opcode, int64_t right)
{
    return combine(ptx, left, opcode, number(ptx, bits_of(left), right));
}

LLVMValueRef compare_with(struct lowering *ptx, LLVMValueRef left, LLVMIntPredicate relation, int64_t right)
{
    return LLVMBuildICmp(ptx->builder, relation, left, number(ptx, bits_of(left), right), "");
}

LLVMValueRef choose(struct lowering *ptx, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    return LLVMBuildSelect(ptx->builder, condition, yes, no, "");
}

LLVMValueRef resize(struct lowering *ptx, LLVMValueRef value, unsigned bits, bool is_signed)
{
    return LLVMBuildIntCast2(ptx->builder, value, LLVMIntTypeInContext(ptx->compilation->context, bits),
                             is_signed, "");
}

LLVMValueRef extreme(struct lowering *ptx, LLVMValueRef left, LLVMIntPredicate wins, LLVMValueRef right)
{
    return choose(ptx, LLVMBuildICmp(ptx->builder, wins, left, right, ""), left, right);
}

LLVMValueRef absolute(struct lowering *ptx, LLVMValueRef value)
{
    return extreme(ptx, value, LLVMIntSGT, LLVMBuildNeg(ptx->builder, value, ""));
}

LLVMValueRef saturate(struct lowering *ptx, LLVMValueRef value, bool is_signed, unsigned bits, bool to_signed)
{
    unsigned own = bits_of(value);
    if (is_signed && (!to_signed || bits < own))
        value = extreme(ptx, value, LLVMIntSGT, number(ptx, own, to_signed ? -(1LL << (bits - 1)) : 0));
    if (bits - to_signed < own - is_signed)
        value = extreme(ptx, value, is_signed ? LLVMIntSLT : LLVMIntULT,
                        number(ptx, own, (int64_t)((1ULL << (bits - to_signed)) - 1)));
    return resize(ptx, value, bits, is_signed);
}

LLVMValueRef shift(struct lowering *ptx, LLVMValueRef value, LLVMOpcode opcode, LLVMValueRef amount)
{
    unsigned bits = bits_of(value);
    LLVMValueRef fits = compare_with(ptx, amount, LLVMIntULT, bits);
    return choose(ptx, fits, combine(ptx, value, opcode, resize(ptx, amount, bits, false)),
                  opcode == LLVMAShr ? combine_with(ptx, value, LLVMAShr, bits - 1) : number(ptx, bits, 0));
}

LLVMValueRef part_of(struct lowering *ptx, LLVMValueRef whole, unsigned bits, unsigned index)
{
    return resize(ptx, index ? combine_with(ptx, whole, LLVMLShr, (int64_t)bits * index) : whole, bits,
                  false);
}

LLVMValueRef join(struct lowering *ptx, LLVMValueRef *parts, unsigned count)
{
    unsigned bits = bits_of(parts[0]);
    LLVMValueRef whole = resize(ptx, parts[0], bits * count, false);
    for (unsigned i = 1; i < count; i++)
        whole = combine(
            ptx, whole, LLVMOr,
            combine_with(ptx, resize(ptx, parts[i], bits * count, false), LLVMShl, (int64_t)bits * i));
    return whole;
}

/* Without a result type it is an intrinsic that has no overloads. */
LLVMValueRef call_named(struct lowering *ptx, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count,
                        const char *format, ...)
{
    char name[96];
    va_list values;
    va_start(values, format);
    vsnprintf(name, sizeof name, format, values);
    va_end(values);
    if (result)
        return emit_call_to(ptx->compilation, name, result, arguments, count);
    if (!LLVMLookupIntrinsicID(name, strlen(name)))
        refuse(ptx, "Heddle lacks this form of it");
    return emit_intrinsic(ptx->compilation, name, NULL, arguments, count);
}
