/* From a vector back to bases, for a value that is linear although the analysis of its function cannot tell.
 */
#include "compiler/simd/emit/reshape.h"

#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"

static LLVMValueRef build_lane(struct emitter *e, LLVMValueRef wide, LLVMTypeRef type, LLVMValueRef lane)
{
    if (is_scalar_type(type))
        return LLVMBuildExtractElement(e->builder, wide, lane, "");
    LLVMValueRef whole = LLVMGetPoison(type);
    for (unsigned i = 0; i < member_count(type); i++)
        whole = build_with_member(e, whole, i,
                                  build_lane(e, build_member(e, wide, i), member_type(type, i), lane));
    return whole;
}

/* The first active lane of a run of `count`, or its last lane if it has none. */
static LLVMValueRef build_first_active(struct emitter *e, unsigned first, unsigned count)
{
    LLVMValueRef bits =
        LLVMBuildOr(e->builder, build_mask_bits(e, build_slice(e, e->mask, (int)first, 1, count)),
                    LLVMConstInt(e->lane_set, UINT64_C(1) << (count - 1), false), "");
    return LLVMBuildAdd(e->builder, build_lowest_lane(e, bits), const_i32(e, first), "");
}

static LLVMValueRef build_base(struct emitter *e, LLVMValueRef value, enum view view, LLVMValueRef lane,
                               int64_t stride)
{
    LLVMBuilderRef builder = e->builder;
    if (stride == 0)
        return value;
    LLVMValueRef place = LLVMBuildAnd(builder, lane, const_i32(e, e->geometry->segment_lanes - 1), "");
    LLVMValueRef back =
        LLVMBuildMul(builder, LLVMBuildZExt(builder, place, e->i64, ""), const_i64(e, -stride), "");
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return LLVMBuildGEP2(builder, e->i8, value, &back, 1, "");
    return LLVMBuildAdd(builder, LLVMBuildIntCast2(builder, value, e->i64, view == VIEW_SIGNED, ""), back,
                        "");
}

struct lanes lanes_from_vector(struct emitter *e, LLVMValueRef value, struct shape shape)
{
    LLVMValueRef vector = vector_of(e, value);
    struct lanes lanes = {.shape = shape,
                          .type = LLVMTypeOf(value),
                          .vector = shape.guarded ? vector : NULL,
                          .guard = LLVMConstNull(e->i1)};
    unsigned length = e->geometry->lanes / base_count(e, shape);
    for (unsigned segment = 0; segment < base_count(e, shape); segment++) {
        LLVMValueRef lane = build_first_active(e, segment * length, length);
        LLVMValueRef sample = LLVMBuildFreeze(e->builder, build_lane(e, vector, lanes.type, lane), "");
        for (unsigned view = 0; view < view_count(&lanes); view++)
            lanes.bases[view][segment] = build_base(e, sample, view, lane, shape.stride);
    }
    return lanes;
}

void emit_linear_guess(struct emitter *e, LLVMValueRef call)
{
    struct lanes lanes = lanes_from_vector(e, LLVMGetOperand(call, 0), shape_of(e->analysis, call));
    LLVMValueRef differs =
        LLVMBuildICmp(e->builder, LLVMIntNE, lanes.vector, build_from_bases(e, &lanes), "");
    lanes.guard = LLVMBuildIsNull(e->builder, build_mask_bits(e, build_active_and(e, differs)), "");
    define_lanes(e, call, lanes);
}
