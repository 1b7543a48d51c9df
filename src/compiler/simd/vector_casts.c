/* Spells out a cast between a scalar and a vector type, such as `as_uchar4(word)`, in shifts. LLVM's
 * scalarizer leaves those alone, and the emitter would take them lane by lane. */
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"

static bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static LLVMTypeRef bits_of(const struct compilation *compilation, LLVMTypeRef type)
{
    return LLVMIntTypeInContext(compilation->context,
                                (unsigned)LLVMSizeOfTypeInBits(compilation->layout, type));
}

static LLVMValueRef take_apart(struct compilation *compilation, LLVMValueRef scalar, LLVMTypeRef type)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef element = LLVMGetElementType(type), narrow = bits_of(compilation, element);
    LLVMValueRef word = LLVMBuildBitCast(builder, scalar, bits_of(compilation, type), ""),
                 vector = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef distance =
            LLVMConstInt(LLVMTypeOf(word), (uint64_t)i * LLVMGetIntTypeWidth(narrow), false);
        LLVMValueRef part = LLVMBuildTrunc(builder, LLVMBuildLShr(builder, word, distance, ""), narrow, "");
        vector = LLVMBuildInsertElement(builder, vector, LLVMBuildBitCast(builder, part, element, ""),
                                        LLVMConstInt(compilation->i32, i, false), "");
    }
    return vector;
}

static LLVMValueRef put_together(struct compilation *compilation, LLVMValueRef vector, LLVMTypeRef type)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef wide = bits_of(compilation, type),
                narrow = bits_of(compilation, LLVMGetElementType(LLVMTypeOf(vector)));
    LLVMValueRef word = LLVMConstNull(wide);
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
        LLVMValueRef part =
            LLVMBuildExtractElement(builder, vector, LLVMConstInt(compilation->i32, i, false), "");
        part = LLVMBuildZExt(builder, LLVMBuildBitCast(builder, part, narrow, ""), wide, "");
        LLVMValueRef distance = LLVMConstInt(wide, (uint64_t)i * LLVMGetIntTypeWidth(narrow), false);
        word = LLVMBuildOr(builder, word, LLVMBuildShl(builder, part, distance, ""), "");
    }
    return LLVMBuildBitCast(builder, word, type, "");
}

void spell_out_vector_casts(struct compilation *compilation, LLVMValueRef region)
{
    for_each_instruction_in (cast, region) {
        if (!LLVMIsABitCastInst(cast))
            continue;
        LLVMValueRef source = LLVMGetOperand(cast, 0);
        LLVMTypeRef type = LLVMTypeOf(cast);
        if (is_vector(type) == is_vector(LLVMTypeOf(source)) ||
            LLVMSizeOfTypeInBits(compilation->layout, type) > 64)
            continue;
        position_before(compilation->builder, cast);
        replace_and_erase(cast, (is_vector(type) ? take_apart : put_together)(compilation, source, type));
    }
}
