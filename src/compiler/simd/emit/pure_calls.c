#include "compiler/simd/emit/pure_calls.h"

#include <string.h>
#include <sys/param.h>

#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"
#include "compiler/support/expectations.h"
#include "compiler/support/symbols.h"

enum { MAX_MATH_OPERANDS = 3 };

/* The types that an intrinsic's name is made from. */
enum overloading { BY_OPERAND, BY_RESULT_AND_OPERAND };

struct vector_intrinsic {
    const char *name;
    unsigned vector_operands; /* any after these are flags */
    enum overloading overloading;
};

static const struct vector_intrinsic vector_intrinsics[] = {
    {"llvm.abs", 1, BY_OPERAND},
    {"llvm.bitreverse", 1, BY_OPERAND},
    {"llvm.bswap", 1, BY_OPERAND},
    {"llvm.canonicalize", 1, BY_OPERAND},
    {"llvm.ceil", 1, BY_OPERAND},
    {"llvm.copysign", 2, BY_OPERAND},
    {"llvm.ctlz", 1, BY_OPERAND},
    {"llvm.ctpop", 1, BY_OPERAND},
    {"llvm.cttz", 1, BY_OPERAND},
    {"llvm.fabs", 1, BY_OPERAND},
    {"llvm.floor", 1, BY_OPERAND},
    {"llvm.fma", 3, BY_OPERAND},
    {"llvm.fmuladd", 3, BY_OPERAND},
    {"llvm.fptosi.sat", 1, BY_RESULT_AND_OPERAND},
    {"llvm.fptoui.sat", 1, BY_RESULT_AND_OPERAND},
    {"llvm.fshl", 3, BY_OPERAND},
    {"llvm.fshr", 3, BY_OPERAND},
    {"llvm.is.fpclass", 1, BY_OPERAND},
    {"llvm.maximum", 2, BY_OPERAND},
    {"llvm.maximumnum", 2, BY_OPERAND},
    {"llvm.maxnum", 2, BY_OPERAND},
    {"llvm.minimum", 2, BY_OPERAND},
    {"llvm.minimumnum", 2, BY_OPERAND},
    {"llvm.minnum", 2, BY_OPERAND},
    {"llvm.nearbyint", 1, BY_OPERAND},
    {"llvm.rint", 1, BY_OPERAND},
    {"llvm.round", 1, BY_OPERAND},
    {"llvm.roundeven", 1, BY_OPERAND},
    {"llvm.sadd.sat", 2, BY_OPERAND},
    {"llvm.sadd.with.overflow", 2, BY_OPERAND},
    {"llvm.scmp", 2, BY_RESULT_AND_OPERAND},
    {"llvm.smax", 2, BY_OPERAND},
    {"llvm.smin", 2, BY_OPERAND},
    {"llvm.smul.with.overflow", 2, BY_OPERAND},
    {"llvm.sqrt", 1, BY_OPERAND},
    {"llvm.ssub.sat", 2, BY_OPERAND},
    {"llvm.ssub.with.overflow", 2, BY_OPERAND},
    {"llvm.trunc", 1, BY_OPERAND},
    {"llvm.uadd.sat", 2, BY_OPERAND},
    {"llvm.uadd.with.overflow", 2, BY_OPERAND},
    {"llvm.ucmp", 2, BY_RESULT_AND_OPERAND},
    {"llvm.umax", 2, BY_OPERAND},
    {"llvm.umin", 2, BY_OPERAND},
    {"llvm.umul.with.overflow", 2, BY_OPERAND},
    {"llvm.usub.sat", 2, BY_OPERAND},
    {"llvm.usub.with.overflow", 2, BY_OPERAND},
};

static const struct vector_intrinsic *find_vector_intrinsic(LLVMValueRef call)
{
    unsigned id = LLVMGetIntrinsicID(callee_of(call));
    for (size_t i = 0; id && i < COUNT_OF(vector_intrinsics); i++)
        if (LLVMLookupIntrinsicID(vector_intrinsics[i].name, strlen(vector_intrinsics[i].name)) == id)
            return is_scalar_type(LLVMTypeOf(LLVMGetOperand(call, 0))) ? &vector_intrinsics[i] : NULL;
    return NULL;
}

static LLVMValueRef widen_intrinsic(struct emitter *e, LLVMValueRef call,
                                    const struct vector_intrinsic *intrinsic)
{
    LLVMValueRef arguments[MAX_MATH_OPERANDS] = {0};
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(call, i);
        arguments[i] = i < intrinsic->vector_operands ? vector_of(e, operand) : operand;
    }
    LLVMTypeRef types[] = {wide_type(e, LLVMTypeOf(call)), LLVMTypeOf(arguments[0])};
    bool both = intrinsic->overloading == BY_RESULT_AND_OPERAND;
    LLVMValueRef result =
        build_intrinsic(e, intrinsic->name, both ? types : types + 1, both ? 2 : 1, arguments, count);
    copy_fast_math(call, result);
    return result;
}

/* SLEEF takes one register at a time. Inactive lanes are set to 1, since a wild value could cost a slow path.
 */
static LLVMValueRef widen_sleef_call(struct emitter *e, LLVMValueRef call)
{
    unsigned lanes = e->geometry->lanes, count = LLVMGetNumArgOperands(call);
    unsigned width =
        register_bytes(e) / (unsigned)LLVMABISizeOfType(e->compilation->layout, LLVMTypeOf(call));
    LLVMValueRef function = sleef_function(e->compilation, callee_of(call), width);
    LLVMValueRef ones = build_splat(e, LLVMConstReal(LLVMTypeOf(call), 1), lanes);
    LLVMValueRef operands[MAX_MATH_OPERANDS], pieces[MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        operands[i] = LLVMBuildFreeze(
            e->builder, build_blend(e, e->mask, vector_of(e, LLVMGetOperand(call, i)), ones), "");
    for (unsigned piece = 0; piece < howmany(lanes, width); piece++) {
        LLVMValueRef arguments[MAX_MATH_OPERANDS];
        for (unsigned i = 0; i < count; i++)
            arguments[i] = build_slice(e, operands[i], (int)(piece * width), 1, width);
        pieces[piece] = build_call(e->builder, function, arguments, count);
    }
    return build_slice(e, build_concatenation(e, pieces, howmany(lanes, width)), 0, 1, lanes);
}

LLVMValueRef widen_call(struct emitter *e, LLVMValueRef call)
{
    if (expected_value(call))
        return vector_of(e, LLVMGetOperand(call, 0));
    const struct vector_intrinsic *intrinsic = find_vector_intrinsic(call);
    if (intrinsic)
        return widen_intrinsic(e, call, intrinsic);
    if (starts_with(name_of(callee_of(call)), SLEEF_PREFIX))
        return widen_sleef_call(e, call);
    return build_lane_by_lane(e, call, build_copy);
}
