/* Answers the device library's questions about the kernel, and about its block where the shape is known. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"

static void answer(struct compilation *compilation, const char *question, uint64_t value)
{
    LLVMValueRef *calls = calls_named(compilation->module, question);
    for_each_item (call, calls)
        replace_and_erase(*call, LLVMConstInt(LLVMTypeOf(*call), value, false));
    arrfree(calls);
}

static void fold_block_size(struct compilation *compilation)
{
    LLVMValueRef *calls = calls_named(compilation->module, primitive_name(PRIMITIVE_BLOCK_SIZE));
    for_each_item (call, calls) {
        uint64_t axis = LLVMConstIntGetZExtValue(LLVMGetOperand(*call, 0));
        uint32_t extra = axis == 0 ? extra_threads(compilation) : 0;
        replace_and_erase(*call, emit_i32(compilation, compilation->execution.block[axis] + extra));
    }
    arrfree(calls);
}

static void load_invariants(struct compilation *compilation, const char *name)
{
    LLVMValueRef *calls = calls_named(compilation->module, name);
    for_each_item (call, calls) {
        emit_before(compilation, *call);
        replace_and_erase(*call,
                          emit_invariant_load(compilation, LLVMTypeOf(*call), LLVMGetOperand(*call, 0), 0));
    }
    arrfree(calls);
}

void fold_launch_constants(struct compilation *compilation)
{
    unsigned sub_group_size = compilation->execution.sub_group_size;
    load_invariants(compilation, "__heddle_invariant_pointer");
    load_invariants(compilation, "__heddle_invariant_long");
    load_invariants(compilation, "__heddle_invariant_int");
    answer(compilation, "__heddle_sub_group_size", sub_group_size ? sub_group_size : compilation->warp_size);
    answer(compilation, "__heddle_kernel_mode", compilation->execution.mode);
    answer(compilation, "__heddle_warp_size", compilation->warp_size);
    answer(compilation, "__heddle_has_main_thread", compilation->execution.has_main_thread);
    answer(compilation, "__heddle_deals_on_demand", compilation->execution.deals_on_demand);
    answer(compilation, "__heddle_has_ordered_loops", compilation->execution.has_ordered_loops);
    answer(compilation, "__heddle_range_kind", compilation->request->range);
    answer(compilation, "__heddle_converts_halves", compilation->target->converts_halves);
    if (compilation->execution.block[0])
        fold_block_size(compilation);
}
