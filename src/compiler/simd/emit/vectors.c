#include "compiler/simd/emit/vectors.h"

#include <limits.h>
#include <string.h>

enum { LIKELY_WEIGHT = 1000 };

unsigned member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return (unsigned)LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    default:
        return 0;
    }
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

static bool is_vector(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static LLVMTypeRef widen_to(LLVMTypeRef type, unsigned count)
{
    if (is_scalar_type(type))
        return LLVMVectorType(type, count);
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return LLVMArrayType2(widen_to(LLVMGetElementType(type), count), member_count(type));
    LLVMTypeRef *members = NULL;
    for (unsigned i = 0; i < member_count(type); i++)
        arrput(members, widen_to(member_type(type, i), count));
    LLVMTypeRef wide = LLVMStructTypeInContext(LLVMGetTypeContext(type), members, member_count(type), false);
    arrfree(members);
    return wide;
}

LLVMTypeRef wide_type(const struct emitter *e, LLVMTypeRef type)
{
    return widen_to(type, e->geometry->lanes);
}

LLVMValueRef build_member(struct emitter *e, LLVMValueRef whole, unsigned index)
{
    return is_vector(whole) ? LLVMBuildExtractElement(e->builder, whole, const_i32(e, index), "")
                            : LLVMBuildExtractValue(e->builder, whole, index, "");
}

LLVMValueRef build_with_member(struct emitter *e, LLVMValueRef whole, unsigned index, LLVMValueRef member)
{
    return is_vector(whole) ? LLVMBuildInsertElement(e->builder, whole, member, const_i32(e, index), "")
                            : LLVMBuildInsertValue(e->builder, whole, member, index, "");
}

unsigned lanes_in(LLVMValueRef vector)
{
    return LLVMGetVectorSize(LLVMTypeOf(vector));
}

unsigned register_bytes(const struct emitter *e)
{
    return e->compilation->target->register_bits / CHAR_BIT;
}

LLVMValueRef const_i32(const struct emitter *e, int64_t value)
{
    return LLVMConstInt(e->i32, (uint32_t)value, false);
}

LLVMValueRef const_i64(const struct emitter *e, int64_t value)
{
    return LLVMConstInt(e->i64, (uint64_t)value, false);
}

LLVMValueRef const_steps(LLVMTypeRef element, unsigned count, int64_t first, int64_t step)
{
    LLVMValueRef *steps = NULL;
    for (unsigned i = 0; i < count; i++)
        arrput(steps, LLVMConstInt(element, (uint64_t)(first + i * step), true));
    LLVMValueRef vector = LLVMConstVector(steps, count);
    arrfree(steps);
    return vector;
}

LLVMValueRef build_step(struct emitter *e, LLVMValueRef address, int64_t bytes)
{
    return LLVMBuildGEP2(e->builder, e->i8, address, &(LLVMValueRef){const_i64(e, bytes)}, 1, "");
}

LLVMValueRef build_splat(struct emitter *e, LLVMValueRef scalar, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(scalar);
    LLVMValueRef result = LLVMGetPoison(widen_to(type, count));
    if (is_scalar_type(type))
        return LLVMBuildShuffleVector(e->builder, build_with_member(e, result, 0, scalar), result,
                                      LLVMConstNull(LLVMVectorType(e->i32, count)), "");
    for (unsigned i = 0; i < member_count(type); i++)
        result = build_with_member(e, result, i, build_splat(e, build_member(e, scalar, i), count));
    return result;
}

LLVMValueRef build_shuffle(struct emitter *e, LLVMValueRef a, LLVMValueRef b, const int *indices,
                           unsigned count)
{
    LLVMValueRef *constants = NULL;
    for (unsigned i = 0; i < count; i++)
        arrput(constants, const_i32(e, indices[i]));
    LLVMValueRef result = LLVMBuildShuffleVector(e->builder, a, b ? b : LLVMConstNull(LLVMTypeOf(a)),
                                                 LLVMConstVector(constants, count), "");
    arrfree(constants);
    return result;
}

LLVMValueRef build_slice(struct emitter *e, LLVMValueRef vector, int first, int step, unsigned count)
{
    int length = (int)lanes_in(vector), indices[MAX_LANES];
    if (first == 0 && step == 1 && (int)count == length)
        return vector;
    for (int i = 0; i < (int)count; i++)
        indices[i] = first + i * step >= 0 && first + i * step < length ? first + i * step : length;
    return build_shuffle(e, vector, NULL, indices, count);
}

static LLVMTypeRef doubled_type(LLVMTypeRef wide)
{
    if (LLVMGetTypeKind(wide) == LLVMVectorTypeKind)
        return LLVMVectorType(LLVMGetElementType(wide), 2 * LLVMGetVectorSize(wide));
    if (LLVMGetTypeKind(wide) == LLVMArrayTypeKind)
        return LLVMArrayType2(doubled_type(LLVMGetElementType(wide)), member_count(wide));
    LLVMTypeRef *members = NULL;
    for (unsigned i = 0; i < member_count(wide); i++)
        arrput(members, doubled_type(member_type(wide, i)));
    LLVMTypeRef doubled =
        LLVMStructTypeInContext(LLVMGetTypeContext(wide), members, member_count(wide), false);
    arrfree(members);
    return doubled;
}

static LLVMValueRef build_pair(struct emitter *e, LLVMValueRef low, LLVMValueRef high)
{
    if (is_vector(low))
        return LLVMBuildShuffleVector(e->builder, low, high, const_steps(e->i32, 2 * lanes_in(low), 0, 1),
                                      "");
    LLVMValueRef result = LLVMGetPoison(doubled_type(LLVMTypeOf(low)));
    for (unsigned i = 0; i < member_count(LLVMTypeOf(low)); i++)
        result =
            build_with_member(e, result, i, build_pair(e, build_member(e, low, i), build_member(e, high, i)));
    return result;
}

LLVMValueRef build_concatenation(struct emitter *e, LLVMValueRef *pieces, unsigned count)
{
    for (; count > 1; count /= 2)
        for (size_t i = 0; i < count / 2; i++)
            pieces[i] = build_pair(e, pieces[2 * i], pieces[2 * i + 1]);
    return pieces[0];
}

LLVMValueRef build_blend(struct emitter *e, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    if (is_vector(yes))
        return LLVMBuildSelect(e->builder, condition, yes, no, "");
    LLVMValueRef result = yes;
    for (unsigned i = 0; i < member_count(LLVMTypeOf(yes)); i++)
        result = build_with_member(
            e, result, i, build_blend(e, condition, build_member(e, yes, i), build_member(e, no, i)));
    return result;
}

LLVMValueRef build_intrinsic(struct emitter *e, const char *name, LLVMTypeRef *overloads,
                             unsigned overload_count, LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
        e->compilation->module, LLVMLookupIntrinsicID(name, strlen(name)), overloads, overload_count);
    return build_call(e->builder, intrinsic, arguments, count);
}

LLVMValueRef build_mask_bits(struct emitter *e, LLVMValueRef mask)
{
    LLVMTypeRef bits = LLVMIntTypeInContext(e->compilation->context, lanes_in(mask));
    return LLVMBuildZExt(e->builder, LLVMBuildBitCast(e->builder, mask, bits, ""), e->lane_set, "");
}

LLVMValueRef build_mask_from_bits(struct emitter *e, LLVMValueRef bits)
{
    LLVMTypeRef narrow = LLVMIntTypeInContext(e->compilation->context, e->geometry->lanes);
    return LLVMBuildBitCast(e->builder, LLVMBuildTrunc(e->builder, bits, narrow, ""), wide_type(e, e->i1),
                            "");
}

LLVMValueRef build_any(struct emitter *e, LLVMValueRef mask)
{
    return LLVMBuildIsNotNull(e->builder, build_mask_bits(e, mask), "");
}

LLVMValueRef build_all(struct emitter *e, LLVMValueRef mask)
{
    return LLVMBuildIsNull(e->builder, build_mask_bits(e, LLVMBuildNot(e->builder, mask, "")), "");
}

/* Unlike `and`, a selection ignores poison in the lanes that it does not pick. */
LLVMValueRef build_active_and(struct emitter *e, LLVMValueRef condition)
{
    return mask_is_full(e)
               ? condition
               : LLVMBuildSelect(e->builder, e->mask, condition, LLVMConstNull(LLVMTypeOf(e->mask)), "");
}

static LLVMValueRef build_zero_count(struct emitter *e, const char *intrinsic, LLVMValueRef set)
{
    LLVMValueRef arguments[] = {set, LLVMConstAllOnes(e->i1)};
    return LLVMBuildTrunc(e->builder, build_intrinsic(e, intrinsic, &e->lane_set, 1, arguments, 2), e->i32,
                          "");
}

LLVMValueRef build_lowest_lane(struct emitter *e, LLVMValueRef set)
{
    return build_zero_count(e, "llvm.cttz", set);
}

LLVMValueRef build_last_active_lane(struct emitter *e)
{
    return LLVMBuildSub(e->builder, const_i32(e, LLVMGetIntTypeWidth(e->lane_set) - 1),
                        build_zero_count(e, "llvm.ctlz", build_mask_bits(e, e->mask)), "");
}

bool mask_is_full(const struct emitter *e)
{
    return e->mask == LLVMConstAllOnes(LLVMTypeOf(e->mask));
}

LLVMValueRef build_local(struct emitter *e, LLVMTypeRef type)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(e->compilation->context);
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(e->function)));
    LLVMValueRef local = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return local;
}

LLVMBasicBlockRef new_block(struct emitter *e)
{
    return LLVMAppendBasicBlockInContext(e->compilation->context, e->function, "");
}

void expect_successor(struct emitter *e, LLVMValueRef branch, unsigned successor)
{
    LLVMContextRef context = e->compilation->context;
    LLVMValueRef weights[] = {LLVMMDStringInContext(context, "branch_weights", strlen("branch_weights")),
                              const_i32(e, 1), const_i32(e, 1)};
    weights[1 + successor] = const_i32(e, LIKELY_WEIGHT);
    set_metadata(branch, "prof", LLVMMDNodeInContext(context, weights, COUNT_OF(weights)));
}

struct choice begin_likely(struct emitter *e, LLVMValueRef condition)
{
    LLVMBasicBlockRef likely = new_block(e);
    struct choice choice = {.unlikely = new_block(e), .join = new_block(e)};
    /* A guard may have been computed from an inactive segment's poison. */
    LLVMValueRef branch =
        LLVMBuildCondBr(e->builder, LLVMBuildFreeze(e->builder, condition, ""), likely, choice.unlikely);
    expect_successor(e, branch, 0);
    LLVMPositionBuilderAtEnd(e->builder, likely);
    return choice;
}

void begin_unlikely(struct emitter *e, struct choice *choice, LLVMValueRef likely_value)
{
    choice->likely_value = likely_value;
    choice->likely_end = LLVMGetInsertBlock(e->builder);
    LLVMBuildBr(e->builder, choice->join);
    LLVMPositionBuilderAtEnd(e->builder, choice->unlikely);
}

LLVMValueRef end_choice(struct emitter *e, struct choice *choice, LLVMValueRef unlikely_value)
{
    LLVMBasicBlockRef sources[] = {choice->likely_end, LLVMGetInsertBlock(e->builder)};
    LLVMBuildBr(e->builder, choice->join);
    LLVMPositionBuilderAtEnd(e->builder, choice->join);
    if (!choice->likely_value)
        return NULL;
    LLVMValueRef phi = LLVMBuildPhi(e->builder, LLVMTypeOf(unlikely_value), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){choice->likely_value, unlikely_value}, sources, 2);
    return phi;
}

void copy_fast_math(LLVMValueRef from, LLVMValueRef to)
{
    if (LLVMIsAInstruction(to) && LLVMCanValueUseFastMathFlags(from) && LLVMCanValueUseFastMathFlags(to))
        LLVMSetFastMathFlags(to, LLVMGetFastMathFlags(from));
}
