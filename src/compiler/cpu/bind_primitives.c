/* Expresses the primitives of device/cpu/primitives.h that an engine has left by the entry's parameters, for
 * which the calls __heddle_block, _shared, _frame, _thread_index and _stack_top stand until add_entry. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"

/* A function may use this much below the stack pointer. */
enum { RED_ZONE_BYTES = 128 };

static LLVMValueRef emit_block(struct compilation *compilation)
{
    return emit_call_to(compilation, primitive_name(PRIMITIVE_BLOCK), compilation->pointer, NO_VALUES);
}

static LLVMValueRef emit_thread(struct compilation *compilation)
{
    return emit_call_to(compilation, primitive_name(PRIMITIVE_THREAD_INDEX), compilation->i32, NO_VALUES);
}

static uint64_t constant_operand(LLVMValueRef call)
{
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
}

static LLVMValueRef emit_size(struct compilation *compilation, uint64_t axis)
{
    uint32_t extra = axis == 0 ? extra_threads(compilation) : 0;
    if (compilation->execution.block[axis])
        return emit_i32(compilation, compilation->execution.block[axis] + extra);
    return emit_invariant_load(compilation, compilation->i32, emit_block(compilation),
                               offsetof(struct heddle_block, size) + axis * sizeof(uint32_t));
}

/* The optimizer may have merged calls with different offsets. */
static LLVMValueRef bind_field(struct compilation *compilation, LLVMValueRef call)
{
    LLVMValueRef offset = LLVMGetOperand(call, 0);
    LLVMValueRef field =
        LLVMBuildInBoundsGEP2(compilation->builder, compilation->i8, emit_block(compilation), &offset, 1, "");
    return emit_invariant_load(compilation, LLVMTypeOf(call), field, 0);
}

static LLVMValueRef emit_id(struct compilation *compilation, uint64_t axis)
{
    LLVMValueRef rest = emit_thread(compilation);
    for (uint64_t lower = 0; lower < axis; lower++)
        rest = LLVMBuildUDiv(compilation->builder, rest, emit_size(compilation, lower), "");
    return LLVMBuildURem(compilation->builder, rest, emit_size(compilation, axis), "");
}

static LLVMValueRef emit_by_axis(struct compilation *compilation, LLVMValueRef call,
                                 LLVMValueRef (*emit)(struct compilation *, uint64_t))
{
    LLVMValueRef asked = LLVMGetOperand(call, 0);
    if (LLVMIsAConstantInt(asked))
        return emit(compilation, constant_operand(call));
    LLVMValueRef result = emit(compilation, 0);
    for (uint64_t axis = 1; axis < 3; axis++) {
        LLVMValueRef is_asked =
            LLVMBuildICmp(compilation->builder, LLVMIntEQ, asked, emit_i32(compilation, axis), "");
        result = LLVMBuildSelect(compilation->builder, is_asked, emit(compilation, axis), result, "");
    }
    return result;
}

static LLVMValueRef bind_block_size(struct compilation *compilation, LLVMValueRef call)
{
    return emit_by_axis(compilation, call, emit_size);
}

static LLVMValueRef bind_thread_id(struct compilation *compilation, LLVMValueRef call)
{
    return emit_by_axis(compilation, call, emit_id);
}

static LLVMValueRef bind_lane(struct compilation *compilation, LLVMValueRef call)
{
    return LLVMBuildURem(compilation->builder, emit_thread(compilation),
                         LLVMConstInt(LLVMTypeOf(call), compilation->warp_size, false), "");
}

static LLVMValueRef bind_frame_bytes(struct compilation *compilation, LLVMValueRef call)
{
    return LLVMConstInt(LLVMTypeOf(call), compilation->object.frame_bytes, false);
}

static LLVMValueRef bind_stack_bottom(struct compilation *compilation, LLVMValueRef call)
{
    LLVMValueRef pointer = emit_intrinsic(compilation, "llvm.stacksave", LLVMTypeOf(call), NO_VALUES);
    return LLVMBuildGEP2(compilation->builder, compilation->i8, pointer,
                         VALUES(emit_i64(compilation, -(uint64_t)RED_ZONE_BYTES)), "");
}

/* The SIMD engine has answered if there are such stacks. */
static LLVMValueRef bind_no_stack(struct compilation *compilation, LLVMValueRef call)
{
    (void)call;
    return LLVMConstNull(compilation->pointer);
}

static LLVMValueRef emit_service(struct compilation *compilation, LLVMValueRef call,
                                 const struct primitive_row *row)
{
    LLVMValueRef block = emit_block(compilation), *arguments = arguments_of(call);
    arrins(arguments, 0, block);
    LLVMValueRef services = emit_invariant_load(compilation, compilation->pointer, block,
                                                offsetof(struct heddle_block, services));
    LLVMValueRef service = emit_invariant_load(compilation, compilation->pointer, services, row->service);
    LLVMValueRef result =
        LLVMBuildCall2(compilation->builder, signature_for(LLVMTypeOf(call), arguments, arrlen(arguments)),
                       service, arguments, arrlen(arguments), "");
    static const char *const kept[] = {"convergent", "noreturn"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (has_attribute(callee_of(call), FUNCTION_ITSELF, kept[i]))
            add_attribute(result, FUNCTION_ITSELF, kept[i], 0);
    add_attribute(result, FUNCTION_ITSELF, "nounwind", 0);
    arrfree(arguments);
    return result;
}

/* add_entry binds the addresses that are parameters, and earlier passes have dealt with the rest. */
static LLVMValueRef (*const lowerings[PRIMITIVE_COUNT])(struct compilation *compilation,
                                                        LLVMValueRef call) = {
    [PRIMITIVE_BLOCK_POINTER] = bind_field,       [PRIMITIVE_BLOCK_WORD] = bind_field,
    [PRIMITIVE_BLOCK_LONG] = bind_field,          [PRIMITIVE_BLOCK_SIZE] = bind_block_size,
    [PRIMITIVE_THREAD_ID] = bind_thread_id,       [PRIMITIVE_LANE] = bind_lane,
    [PRIMITIVE_FRAME_BYTES] = bind_frame_bytes,   [PRIMITIVE_STACK_BOTTOM] = bind_stack_bottom,
    [PRIMITIVE_THREAD_STACK_TOP] = bind_no_stack,
};

void bind_primitives(struct compilation *compilation)
{
    for (enum primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++) {
        const struct primitive_row *row = &primitives[primitive];
        LLVMValueRef *calls =
            row->is_service || lowerings[primitive] ? calls_named(compilation->module, row->name) : NULL;
        for_each_item (call, calls) {
            emit_before(compilation, *call);
            replace_and_erase(*call, row->is_service ? emit_service(compilation, *call, row)
                                                     : lowerings[primitive](compilation, *call));
        }
        arrfree(calls);
    }
}
