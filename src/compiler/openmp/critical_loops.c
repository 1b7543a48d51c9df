/* clang wraps a critical region in a loop with a turn for each thread of the block, so that no two lanes of a
 * warp want the lock at once. A turn for each lane does that too, and every warp has to take all the turns.
 */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

void shorten_critical_loops(struct compilation *compilation)
{
    LLVMValueRef *masks = calls_named(compilation->module, "__kmpc_warp_active_thread_mask");
    for_each_item (mask, masks) {
        LLVMValueRef thread = LLVMGetNextInstruction(*mask), count = LLVMGetNextInstruction(thread);
        if (!is_call_to(thread, "__kmpc_get_hardware_thread_id_in_block") ||
            !is_call_to(count, "__kmpc_get_hardware_num_threads_in_block"))
            continue;
        emit_before(compilation, thread);
        replace_and_erase(thread,
                          emit_call_to(compilation, "__heddle_warp_lane", compilation->i32, NO_VALUES));
        replace_and_erase(count, emit_i32(compilation, compilation->warp_size));
    }
    arrfree(masks);
}
