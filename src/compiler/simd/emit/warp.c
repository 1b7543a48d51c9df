/* Warp operations. A region that has any gets vectors that are warps. Where lanes could be missing, a site
 * before the operation has parked them (sites.h), so all that take part are active. */
#include "compiler/simd/emit/warp.h"

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

enum { HALF_WARP = HEDDLE_WARP_SIZE / 2 };

static LLVMValueRef build_permutation(struct emitter *e, LLVMValueRef values, LLVMValueRef sources)
{
    if (!e->compilation->target->permutes_two_registers) {
        LLVMValueRef result = values;
        for (unsigned lane = 0; lane < HEDDLE_WARP_SIZE; lane++)
            result = build_with_member(
                e, result, lane,
                LLVMBuildExtractElement(e->builder, values, build_member(e, sources, lane), ""));
        return result;
    }
    LLVMValueRef halves[2];
    for (int half = 0; half < 2; half++) {
        LLVMValueRef arguments[] = {build_slice(e, values, 0, 1, HALF_WARP),
                                    build_slice(e, sources, half * HALF_WARP, 1, HALF_WARP),
                                    build_slice(e, values, HALF_WARP, 1, HALF_WARP)};
        halves[half] = build_intrinsic(e, "llvm.x86.avx512.vpermi2var.d.512", NULL, 0, arguments, 3);
    }
    return build_concatenation(e, halves, 2);
}

static LLVMValueRef build_varying_shuffle(struct emitter *e, LLVMValueRef call)
{
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef named = vector_of(e, LLVMGetOperand(call, 0)),
                 values = vector_of(e, LLVMGetOperand(call, 1));
    LLVMValueRef sources =
        LLVMBuildAnd(builder, LLVMBuildFreeze(builder, vector_of(e, LLVMGetOperand(call, 2)), ""),
                     build_splat(e, const_i32(e, HEDDLE_WARP_SIZE - 1), HEDDLE_WARP_SIZE), "");
    LLVMValueRef present =
        LLVMBuildAnd(builder, named, build_splat(e, build_mask_bits(e, e->mask), HEDDLE_WARP_SIZE), "");
    LLVMValueRef takes_part =
        LLVMBuildTrunc(builder, LLVMBuildLShr(builder, present, sources, ""), LLVMTypeOf(e->mask), "");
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
    define_uniform(e, call, build_mask_bits(e, lanes));
}
