/* Adds the object's symbols: a struct heddle_kernel_descriptor, its size, and room for the hash of its
 * placement. */
#include "abi/placement.h"
#include "compiler/passes.h"
#include "compiler/support/emit.h"

_Static_assert(sizeof(struct heddle_kernel_descriptor) == 15 * sizeof(uint64_t),
               "add_descriptor lists the fields");

/* As if every function were running at once. */
static uint64_t count_stack_bytes(const struct compilation *compilation)
{
    uint64_t bytes = 0;
    for_each_function (function, compilation->module)
        for_each_instruction_in (local, function)
            if (LLVMIsAAllocaInst(local) && LLVMIsAConstantInt(LLVMGetOperand(local, 0)))
                bytes += LLVMGetAlignment(local) +
                         LLVMConstIntGetZExtValue(LLVMGetOperand(local, 0)) *
                             LLVMABISizeOfType(compilation->layout, LLVMGetAllocatedType(local));
    return bytes;
}

static void export_constant(struct compilation *compilation, const char *name, LLVMValueRef content)
{
    LLVMValueRef global = LLVMAddGlobal(compilation->module, LLVMTypeOf(content), name);
    LLVMSetInitializer(global, content);
    LLVMSetGlobalConstant(global, true);
}

static LLVMValueRef add_list(struct compilation *compilation, LLVMValueRef *items)
{
    if (!items)
        return LLVMConstNull(compilation->pointer);
    return emit_constant(compilation, LLVMConstArray2(LLVMTypeOf(items[0]), items, arrlen(items)));
}

void add_descriptor(struct compilation *compilation)
{
    if (fflush(compilation->object.explanation_stream) != 0)
        compiler_fail("the compiler has run out of memory.");
    for_each_item (line, compilation->object.counted_lines)
        *line = emit_constant(compilation, *line);
    const char *reason = compilation->object.fallback_reason;
    LLVMValueRef fields[] = {
        compilation->root,
        reason ? emit_text(compilation, reason) : LLVMConstNull(compilation->pointer),
        emit_text(compilation, compilation->object.explanation),
        emit_i64(compilation, compilation->object.shared_bytes),
        emit_i64(compilation, compilation->object.user_shared_bytes),
        emit_i64(compilation, compilation->object.frame_bytes),
        emit_i64(compilation, count_stack_bytes(compilation)),
        emit_i32(compilation, compilation->execution.engine),
        emit_i32(compilation, extra_threads(compilation)),
        emit_i64(compilation, compilation->object.most_extra_blocks),
        emit_i64(compilation, compilation->warp_size),
        emit_i32(compilation, compilation->object.other_lanes),
        emit_i32(compilation, compilation->object.blocks_never_wait),
        add_list(compilation, compilation->object.counter_ids),
        emit_i64(compilation, arrlen(compilation->object.counter_ids)),
        add_list(compilation, compilation->object.counted_lines),
        emit_i64(compilation, arrlen(compilation->object.counted_lines)),
    };
    export_constant(compilation, HEDDLE_KERNEL_SYMBOL,
                    LLVMConstStructInContext(compilation->context, fields, COUNT_OF(fields), false));
    /* Not 0, which would take up no room in the file. */
    export_constant(compilation, HEDDLE_PLACEMENT_SYMBOL, emit_i64(compilation, 1));
    export_constant(compilation, HEDDLE_KERNEL_BYTES_SYMBOL,
                    emit_i64(compilation, sizeof(struct heddle_kernel_descriptor)));
}
