/* Without a dist_schedule clause, clang deals a distribute loop out in chunks of one block, and opens a
 * parallel region, with a whole reduction, for each. One chunk for each team costs less and sweeps memory in
 * order. */
#include "abi/device.h"
#include "compiler/openmp/loop_call.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"

static void widen(LLVMValueRef call)
{
    LLVMValueRef chunk = LLVMGetOperand(call, LOOP_CHUNK);
    LLVMValueRef source = LLVMIsACastInst(chunk) ? LLVMGetOperand(chunk, 0) : chunk;
    if (is_call_to(source, "__kmpc_get_hardware_num_threads_in_block"))
        LLVMSetOperand(call, LOOP_CHUNK, LLVMConstInt(LLVMTypeOf(chunk), HEDDLE_ONE_CHUNK_PER_TEAM, false));
}

void widen_distribute_chunks(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        if (!starts_with(name_of(function), "__kmpc_distribute_static_init_"))
            continue;
        LLVMValueRef *calls = calls_of(function);
        for_each_item (call, calls)
            if (LLVMGetNumArgOperands(*call) > LOOP_CHUNK)
                widen(*call);
        arrfree(calls);
    }
}
