#include "compiler/simd/emit/calls.h"

#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/markers.h"
#include "compiler/simd/emit/parking.h"
#include "compiler/simd/emit/screening.h"
#include "compiler/simd/emit/warp.h"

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

void emit_call(struct emitter *e, LLVMValueRef call)
{
    if (is_warp_operation(call))
        emit_warp_operation(e, call);
    else if (is_hint(call))
        define_uniform(e, call, LLVMGetFirstUse(call) ? LLVMGetPoison(LLVMTypeOf(call)) : NULL);
    else if (!emit_marker(e, call) && !emit_parking_marker(e, call) && !emit_screening(e, call))
        emit_lane_by_lane(e, call, build_copy);
}
