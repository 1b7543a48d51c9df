#include "compiler/simd/emit/calls.h"

#include "abi/counts.h"
#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/markers.h"
#include "compiler/simd/emit/parking.h"
#include "compiler/simd/emit/screening.h"
#include "compiler/simd/emit/vectors.h"
#include "compiler/simd/emit/warp.h"
#include "compiler/support/emit.h"

/* What these tell the optimizer about one thread need not hold for a vector of them. */
static const char *const hints[] = {"llvm.assume", "llvm.experimental.noalias.scope.decl", "llvm.lifetime.",
                                    "llvm.invariant.", "llvm.prefetch"};

static bool is_hint(LLVMValueRef call)
{
    for (size_t i = 0; callee_of(call) && i < COUNT_OF(hints); i++)
        if (starts_with(name_of(callee_of(call)), hints[i]))
            return true;
    return false;
}

/* One call adds what all active lanes would. */
static void emit_count(struct emitter *e, LLVMValueRef call)
{
    LLVMValueRef amount = LLVMGetOperand(call, 1), sum;
    if (is_uniform_value(e, amount)) {
        LLVMValueRef lanes = LLVMBuildZExtOrBitCast(e->builder, build_mask_bits(e, e->mask), e->i64, "");
        sum = LLVMBuildMul(e->builder, build_intrinsic(e, "llvm.ctpop", &e->i64, 1, VALUES(lanes)),
                           scalar_of(e, amount), "");
    } else {
        LLVMTypeRef type = wide_type(e, e->i64);
        sum = build_intrinsic(e, "llvm.vector.reduce.add", &type, 1,
                              VALUES(build_blend(e, e->mask, vector_of(e, amount), LLVMConstNull(type))));
    }
    build_call(e->builder, callee_of(call), VALUES(scalar_of(e, LLVMGetOperand(call, 0)), sum));
}

void emit_call(struct emitter *e, LLVMValueRef call)
{
    if (is_warp_operation(call))
        emit_warp_operation(e, call);
    else if (is_call_to(call, HEDDLE_COUNT) && e->geometry->lanes > 1 &&
             is_uniform_value(e, LLVMGetOperand(call, 0)))
        emit_count(e, call);
    else if (is_hint(call))
        define_uniform(e, call, LLVMGetFirstUse(call) ? LLVMGetPoison(LLVMTypeOf(call)) : NULL);
    else if (!emit_marker(e, call) && !emit_parking_marker(e, call) && !emit_screening(e, call))
        emit_lane_by_lane(e, call, build_copy);
}
