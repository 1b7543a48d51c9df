/* The counters of coverage, in a kernel. */
#include "abi/counts.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"

/* Each id becomes an index of the worker's counters. A GPU cannot reach the host's, and the checker may run a
 * launch twice, so neither counts. */
void number_counters(struct compilation *compilation)
{
    if (compilation->target->is_gpu || compilation->request->check) {
        replace_calls(compilation->module, HEDDLE_COUNT, NULL);
        return;
    }
    LLVMValueRef *calls = calls_named(compilation->module, HEDDLE_COUNT);
    for_each_item (call, calls) {
        arrput(compilation->object.counter_ids, LLVMGetOperand(*call, 0));
        LLVMSetOperand(*call, 0, emit_i64(compilation, call - calls));
    }
    arrfree(calls);
}

void bind_counters(struct compilation *compilation)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef *calls = calls_named(compilation->module, HEDDLE_COUNT);
    for_each_item (call, calls) {
        emit_before(compilation, *call);
        LLVMValueRef counters =
            emit_call_to(compilation, primitive_name(PRIMITIVE_BLOCK_POINTER), compilation->pointer,
                         VALUES(emit_i64(compilation, offsetof(struct heddle_block, counters))));
        LLVMValueRef place =
            LLVMBuildInBoundsGEP2(builder, compilation->i64, counters, VALUES(LLVMGetOperand(*call, 0)), "");
        LLVMBuildStore(builder,
                       LLVMBuildAdd(builder, LLVMBuildLoad2(builder, compilation->i64, place, ""),
                                    LLVMGetOperand(*call, 1), ""),
                       place);
        LLVMInstructionEraseFromParent(*call);
    }
    arrfree(calls);
}
