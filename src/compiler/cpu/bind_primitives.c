/* Expresses the primitives of device/cpu/primitives.h that an engine has left by the entry's parameters, for
 * which the calls __heddle_block, _shared, _frame, _thread_index and _stack_top stand until add_entry. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

/* A function may use this much below the stack pointer. */
enum { RED_ZONE_BYTES = 128 };

static LLVMValueRef emit_block(struct compilation *compilation)
{
    return emit_call_to(compilation, "__heddle_block", compilation->pointer, NO_VALUES);
}

static LLVMValueRef emit_thread(struct compilation *compilation)
{
    return emit_call_to(compilation, "__heddle_thread_index", compilation->i32, NO_VALUES);
}

static uint64_t constant_operand(LLVMValueRef call)
{
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
}

static LLVMValueRef emit_size(struct compilation *compilation, uint64_t axis)
{
    uint32_t extra = axis == 0 && compilation->has_main_thread ? HEDDLE_WARP_SIZE : 0;
    if (compilation->block[axis])
        return emit_i32(compilation, compilation->block[axis] + extra);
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
                         LLVMConstInt(LLVMTypeOf(call), HEDDLE_WARP_SIZE, false), "");
}

static LLVMValueRef bind_frame_bytes(struct compilation *compilation, LLVMValueRef call)
{
    return LLVMConstInt(LLVMTypeOf(call), compilation->frame_bytes, false);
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

/* The services' masks have room for a warp of 64. */
enum masks { NO_MASK = 0, TAKES_MASK = 1, GIVES_MASK = 2 };

static LLVMValueRef emit_service(struct compilation *compilation, LLVMValueRef call, size_t offset,
                                 unsigned masks)
{
    LLVMValueRef block = emit_block(compilation), *arguments = arguments_of(call);
    if (masks & TAKES_MASK)
        arguments[0] = LLVMBuildZExt(compilation->builder, arguments[0], compilation->i64, "");
    LLVMTypeRef type = masks & GIVES_MASK ? compilation->i64 : LLVMTypeOf(call);
    arrins(arguments, 0, block);
    LLVMValueRef services = emit_invariant_load(compilation, compilation->pointer, block,
                                                offsetof(struct heddle_block, services));
    LLVMValueRef service = emit_invariant_load(compilation, compilation->pointer, services, offset);
    LLVMValueRef result =
        LLVMBuildCall2(compilation->builder, signature_for(type, arguments, arrlen(arguments)), service,
                       arguments, arrlen(arguments), "");
    static const char *const kept[] = {"convergent", "noreturn"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (has_attribute(callee_of(call), FUNCTION_ITSELF, kept[i]))
            add_attribute(result, FUNCTION_ITSELF, kept[i], 0);
    add_attribute(result, FUNCTION_ITSELF, "nounwind", 0);
    arrfree(arguments);
    return masks & GIVES_MASK ? LLVMBuildTrunc(compilation->builder, result, LLVMTypeOf(call), "") : result;
}

#define SERVICE(name) .service = offsetof(struct heddle_services, name)

static const struct primitive {
    const char *name;
    LLVMValueRef (*bind)(struct compilation *compilation, LLVMValueRef call);
    size_t service; /* if there is no function to bind it */
    unsigned masks;
} primitives[] = {
    {"__heddle_block_pointer", .bind = bind_field},
    {"__heddle_block_word", .bind = bind_field},
    {"__heddle_block_long", .bind = bind_field},
    {"__heddle_block_size", .bind = bind_block_size},
    {"__heddle_thread_id", .bind = bind_thread_id},
    {"__heddle_lane", .bind = bind_lane},
    {"__heddle_frame_bytes", .bind = bind_frame_bytes},
    {"__heddle_stack_bottom", .bind = bind_stack_bottom},
    {"__heddle_thread_stack_top", .bind = bind_no_stack},
    {"__heddle_fail", SERVICE(fail)},
    {"__heddle_print", SERVICE(print)},
    {"__heddle_allocate", SERVICE(allocate)},
    {"__heddle_release", SERVICE(release)},
    {"__heddle_nanoseconds", SERVICE(nanoseconds)},
    {"__heddle_barrier", SERVICE(barrier)},
    {"__heddle_aligned_barrier", SERVICE(barrier)},
    {"__heddle_shuffle", SERVICE(shuffle), .masks = TAKES_MASK},
    {"__heddle_ballot", SERVICE(ballot), .masks = TAKES_MASK | GIVES_MASK},
    {"__heddle_active_mask", SERVICE(active_mask), .masks = GIVES_MASK},
    {"__heddle_poll", SERVICE(poll)},
    {"__heddle_yield", SERVICE(yield)},
    {"__heddle_exit_thread", SERVICE(exit_thread)},
    {"__heddle_park", SERVICE(park)},
    {"__heddle_unpark", SERVICE(unpark)},
    {"__heddle_run_on_fiber", SERVICE(run_on_fiber)},
    {"__heddle_thread_stack", SERVICE(thread_stack)},
};

void bind_primitives(struct compilation *compilation)
{
    for (const struct primitive *primitive = primitives; primitive < primitives + COUNT_OF(primitives);
         primitive++) {
        LLVMValueRef *calls = calls_named(compilation->module, primitive->name);
        for_each_item (call, calls) {
            emit_before(compilation, *call);
            replace_and_erase(*call, primitive->bind ? primitive->bind(compilation, *call)
                                                     : emit_service(compilation, *call, primitive->service,
                                                                    primitive->masks));
        }
        arrfree(calls);
    }
}
