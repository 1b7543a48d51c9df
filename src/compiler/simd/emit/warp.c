/* Warp operations. A region that has any gets vectors that are warps. Where lanes could be missing, a site
 * before the operation has parked them (sites.h), so all that take part are active. */
#include "compiler/simd/emit/warp.h"

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

enum { WORD_BITS = 32, REGISTER_LANES = 16, PAIR_LANES = 2 * REGISTER_LANES };

static LLVMValueRef build_bits_of(struct emitter *e, LLVMValueRef words, unsigned bits)
{
    return LLVMBuildAnd(e->builder, words, build_splat(e, const_i32(e, bits), lanes_in(words)), "");
}

static LLVMValueRef build_is_in_upper_half(struct emitter *e, LLVMValueRef lanes)
{
    return LLVMBuildIsNotNull(e->builder, build_bits_of(e, lanes, PAIR_LANES), "");
}

/* From the two registers of `values` that start at `first`. */
static LLVMValueRef build_from_pair(struct emitter *e, LLVMValueRef values, int first, LLVMValueRef sources)
{
    LLVMValueRef pieces[MAX_LANES / REGISTER_LANES];
    int count = (int)lanes_in(sources) / REGISTER_LANES;
    for (int i = 0; i < count; i++) {
        LLVMValueRef arguments[] = {build_slice(e, values, first, 1, REGISTER_LANES),
                                    build_slice(e, sources, i * REGISTER_LANES, 1, REGISTER_LANES),
                                    build_slice(e, values, first + REGISTER_LANES, 1, REGISTER_LANES)};
        pieces[i] = build_intrinsic(e, "llvm.x86.avx512.vpermi2var.d.512", NULL, 0, arguments, 3);
    }
    return build_concatenation(e, pieces, count);
}

static LLVMValueRef build_permutation(struct emitter *e, LLVMValueRef values, LLVMValueRef sources)
{
    unsigned lanes = lanes_in(values);
    if (!e->compilation->target->permutes_two_registers) {
        LLVMValueRef result = values;
        sources = build_bits_of(e, sources, lanes - 1);
        for (unsigned lane = 0; lane < lanes; lane++)
            result = build_with_member(
                e, result, lane,
                LLVMBuildExtractElement(e->builder, values, build_member(e, sources, lane), ""));
        return result;
    }
    LLVMValueRef lower = build_from_pair(e, values, 0, sources);
    return lanes == PAIR_LANES ? lower
                               : build_blend(e, build_is_in_upper_half(e, sources),
                                             build_from_pair(e, values, PAIR_LANES, sources), lower);
}

/* Of each lane's set, the word that has its source. Shifts of whole sets would take twice the registers. */
static LLVMValueRef build_word_for(struct emitter *e, LLVMValueRef sets, LLVMValueRef sources)
{
    LLVMValueRef lower = LLVMBuildTrunc(e->builder, sets, LLVMTypeOf(sources), "");
    if (e->compilation->warp_size == WORD_BITS)
        return lower;
    LLVMValueRef upper =
        LLVMBuildLShr(e->builder, sets, build_splat(e, const_i64(e, WORD_BITS), lanes_in(sets)), "");
    return build_blend(e, build_is_in_upper_half(e, sources),
                       LLVMBuildTrunc(e->builder, upper, LLVMTypeOf(sources), ""), lower);
}

static LLVMValueRef build_lanes_as_long(struct emitter *e, LLVMValueRef mask)
{
    return LLVMBuildZExt(e->builder, build_mask_bits(e, mask), e->i64, "");
}

static LLVMValueRef build_varying_shuffle(struct emitter *e, LLVMValueRef call)
{
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef values = vector_of(e, LLVMGetOperand(call, 1));
    LLVMValueRef sources = LLVMBuildFreeze(builder, vector_of(e, LLVMGetOperand(call, 2)), "");
    LLVMValueRef named = build_word_for(e, vector_of(e, LLVMGetOperand(call, 0)), sources);
    LLVMValueRef active =
        build_word_for(e, build_splat(e, build_lanes_as_long(e, e->mask), lanes_in(values)), sources);
    LLVMValueRef takes_part = LLVMBuildTrunc(builder,
                                             LLVMBuildLShr(builder, LLVMBuildAnd(builder, named, active, ""),
                                                           build_bits_of(e, sources, WORD_BITS - 1), ""),
                                             LLVMTypeOf(e->mask), "");
    return build_blend(e, takes_part, build_permutation(e, values, sources), values);
}

static void emit_shuffle(struct emitter *e, LLVMValueRef call)
{
    LLVMValueRef value = LLVMGetOperand(call, 1), source = LLVMGetOperand(call, 2);
    if (is_uniform_value(e, value)) {
        define_uniform(e, call, scalar_of(e, value));
    } else if (is_uniform_value(e, source)) {
        /* The result is undefined on a GPU if that lane is inactive. */
        LLVMValueRef picked =
            LLVMBuildExtractElement(e->builder, vector_of(e, value), scalar_of(e, source), "");
        define_uniform(e, call, LLVMBuildFreeze(e->builder, picked, ""));
    } else {
        define_vector(e, call, build_varying_shuffle(e, call));
    }
}

void emit_warp_operation(struct emitter *e, LLVMValueRef call)
{
    if (calls_primitive(call, PRIMITIVE_SHUFFLE)) {
        emit_shuffle(e, call);
        return;
    }
    LLVMValueRef lanes = e->mask;
    if (calls_primitive(call, PRIMITIVE_BALLOT))
        lanes =
            build_active_and(e, LLVMBuildIsNotNull(e->builder, vector_of(e, LLVMGetOperand(call, 1)), ""));
    define_uniform(e, call, build_lanes_as_long(e, lanes));
}
